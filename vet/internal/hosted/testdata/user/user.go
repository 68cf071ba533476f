package user

import "example/lib"

func init() {
	go lib.Barrier() // want `^goroutine runs Barrier, edited$`
}
