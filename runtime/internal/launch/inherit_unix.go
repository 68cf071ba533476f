//go:build unix

package launch

import (
	"fmt"
	"os"

	"golang.org/x/sys/unix"
)

// inherit takes over a pipe or socket that the launcher left open for this process.
func inherit(fd uintptr, mode os.FileMode) (*os.File, error) {
	want := uint32(unix.S_IFIFO)
	if mode == os.ModeSocket {
		want = unix.S_IFSOCK
	}
	var stat unix.Stat_t
	if err := unix.Fstat(int(fd), &stat); err != nil || uint32(stat.Mode)&unix.S_IFMT != want {
		return nil, fmt.Errorf("descriptor %d is not the one that it passed; "+
			"a wrapper around the program must leave inherited descriptors open", fd)
	}
	unix.CloseOnExec(int(fd))
	// A pipe joins Go's poller. A PMI socket stays blocking, since a wrapper may share it.
	if err := unix.SetNonblock(int(fd), mode == os.ModeNamedPipe); err != nil {
		return nil, err
	}
	return os.NewFile(fd, "launcher"), nil
}
