package shm

import "github.com/mpivet/mpivet/runtime/transport"

var _ [40]byte = transport.Header{} // as the assembly assumes

// publish sets c's header and then its stamp, and prefetches a cell that will soon be written.
//
// It copies the header in small words, since a load that spans two recent stores waits for both.
// The stamp gets a plain store and then a fence. Go's atomic store waits for the stores before it,
// and in that time a reader that polls takes the line away again.
//
//go:noescape
func publish(c *cell, h *transport.Header, stamp uint32, soon *cell)
