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

func (d descriptor) path() string { return fmt.Sprintf("/proc/%d/fd/%d", d.Process, d.FD) }

// check fails if this process can't see the file, or its owner has gone and the numbers now mean another.
func (d descriptor) check() error {
	var stat unix.Stat_t
	err := unix.Stat(d.path(), &stat)
	if err == nil && stat.Ino != d.Inode {
		err = unix.ENOENT
	}
	if err != nil {
		return &os.PathError{Op: "stat", Path: d.path(), Err: err}
	}
	return nil
}

func (d descriptor) open(flag int) (*os.File, error) {
	if err := d.check(); err != nil {
		return nil, err
	}
	return os.OpenFile(d.path(), flag, 0)
}
