//go:build !amd64

package shm

import (
	"sync/atomic"
	"unsafe"
)

func publish(stamp *atomic.Uint32, n uint32, soon *cell) {
	stamp.Store(n)
	prefetch(unsafe.Pointer(soon), 1)
}
