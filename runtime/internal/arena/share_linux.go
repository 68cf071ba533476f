package arena

import (
	"fmt"

	"golang.org/x/sys/unix"
)

// foreign holds the segments of other processes, by handles that name no block. It is guarded by mu.
var foreign = map[Handle][]byte{}

func inode(fd int) uint64 {
	var stat unix.Stat_t
	if unix.Fstat(fd, &stat) != nil {
		return 0
	}
	return stat.Ino
}

// mapForeign returns the segment of another process's block, or nil.
func mapForeign(h Handle) []byte {
	h.Start, h.Length = 0, 0
	mu.Lock()
	defer mu.Unlock()
	if memory := foreign[h]; memory != nil {
		return memory
	}
	// Merely opening some other process's file may have effects.
	path := fmt.Sprintf("/proc/%d/fd/%d", h.Process, h.File)
	var stat unix.Stat_t
	if unix.Stat(path, &stat) != nil || stat.Ino != h.Inode || stat.Size < h.Offset+h.Size {
		return nil
	}
	fd, err := unix.Open(path, unix.O_RDWR|unix.O_CLOEXEC, 0)
	if err != nil {
		return nil
	}
	defer unix.Close(fd)
	memory, err := unix.Mmap(fd, h.Offset, int(h.Size), protection, unix.MAP_SHARED)
	if err != nil {
		return nil
	}
	unix.Madvise(memory, unix.MADV_DONTDUMP)
	foreign[h] = memory
	return memory
}
