//go:build !amd64

package trace

// cycles stands still, so the clock is read each time.
func cycles() uint64 { return 0 }
