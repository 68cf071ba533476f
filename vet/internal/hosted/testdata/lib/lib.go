package lib

func Barrier() {}
