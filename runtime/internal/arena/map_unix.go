//go:build unix && !linux

package arena

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

const (
	protection = unix.PROT_READ | unix.PROT_WRITE
	private    = unix.MAP_PRIVATE | unix.MAP_ANON
)

func mapSegment(n int) (*Segment, error) {
	memory, err := unix.Mmap(-1, 0, n, protection, private)
	return &Segment{Memory: memory, File: -1}, err
}

// release gives whole pages back to the system, by mapping fresh ones over them.
func (*Segment) release(pages []byte) error {
	_, err := unix.MmapPtr(-1, 0, unsafe.Pointer(&pages[0]), uintptr(len(pages)), protection, private|unix.MAP_FIXED)
	return err
}
