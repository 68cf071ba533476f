package shm

import (
	"fmt"
	"os"

	"golang.org/x/sys/unix"
)

// A descriptor names an open file of another process.
type descriptor struct {
	Process, FD int32
	Inode       uint64
}

func describe(fd int) (descriptor, error) {
	var stat unix.Stat_t
	err := unix.Fstat(fd, &stat)
	return descriptor{int32(os.Getpid()), int32(fd), stat.Ino}, os.NewSyscallError("fstat", err)
}

// open opens the file, unless its owner has gone and the numbers now mean another.
func (d descriptor) open(flag int) (*os.File, error) {
	path := fmt.Sprintf("/proc/%d/fd/%d", d.Process, d.FD)
	var stat unix.Stat_t
	err := unix.Stat(path, &stat)
	if err == nil && stat.Ino != d.Inode {
		err = unix.ENOENT
	}
	if err != nil {
		return nil, &os.PathError{Op: "stat", Path: path, Err: err}
	}
	return os.OpenFile(path, flag, 0)
}
