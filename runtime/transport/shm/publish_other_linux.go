//go:build !amd64

package shm

import (
	"unsafe"

	"github.com/mpivet/mpivet/runtime/transport"
)

func publish(c *cell, h *transport.Header, stamp uint32, soon *cell) {
	c.header = *h
	c.stamp.Store(stamp)
	prefetch(unsafe.Pointer(soon), 1)
}
