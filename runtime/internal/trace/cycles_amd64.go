package trace

// cycles reads the processor's counter, which takes a fraction of the time of reading the clock.
func cycles() uint64
