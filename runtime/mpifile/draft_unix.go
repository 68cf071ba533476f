//go:build unix

package mpifile

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

// hold keeps removeUnlessHeld from a file, until it is released or the process ends.
func hold(file *os.File) (release func()) {
	// Where there are no locks, this fails and so does every sweep.
	for unix.Flock(int(file.Fd()), unix.LOCK_EX) == unix.EINTR {
	}
	return func() { file.Close() }
}

func removeUnlessHeld(name string) {
	file, err := os.OpenFile(name, os.O_WRONLY, 0) // NFS locks only what is open for writing
	if err != nil {
		return
	}
	defer file.Close()
	if unix.Flock(int(file.Fd()), unix.LOCK_EX|unix.LOCK_NB) == nil {
		os.Remove(name)
	}
}

// syncFolder makes a rename last, unless the folder can't be read or its file system can't sync one.
func syncFolder(name string) error {
	dir, err := os.Open(name)
	if err != nil {
		return nil
	}
	defer dir.Close()
	if err := dir.Sync(); !errors.Is(err, unix.EINVAL) && !errors.Is(err, errors.ErrUnsupported) {
		return err
	}
	return nil
}
