package mpifile

import (
	"os"

	"golang.org/x/sys/unix"
)

// These are only hints. A full or failing disk is left for the writes and for Close's sync to tell.

// reserve has the file system find room for a stretch at once, and not page by page.
func reserve(file *os.File, offset, length int64) {
	control(file, func(fd int) { unix.Fallocate(fd, 0, offset, length) })
}

// startWriteback has the disk work on a stretch while the next is copied.
func startWriteback(file *os.File, offset int64, length int) {
	control(file, func(fd int) { unix.SyncFileRange(fd, offset, int64(length), unix.SYNC_FILE_RANGE_WRITE) })
}

func control(file *os.File, use func(fd int)) {
	if raw, err := file.SyscallConn(); err == nil {
		raw.Control(func(fd uintptr) { use(int(fd)) })
	}
}
