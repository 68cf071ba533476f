package shm

import "sync/atomic"

// publish is stamp.Store(n), and a prefetch of a cell that will soon be written.
//
// It uses a plain store and then a fence. Go's atomic store waits for the stores before it, and
// in that time a reader that polls takes the line away again.
//
//go:noescape
func publish(stamp *atomic.Uint32, n uint32, soon *cell)
