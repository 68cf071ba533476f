package arena

import (
	"github.com/mpivet/mpivet/runtime/internal/seccomp"
	"golang.org/x/sys/unix"
)

const protection = unix.PROT_READ | unix.PROT_WRITE

// The file behind the segments, and its length. Both are guarded by mu.
var (
	file     = -1
	fileSize int64
)

// mapSegment first asks for private memory, as the Go heap does, because the kernel refuses that
// if it could never be supplied, and grants a file of any size. It keeps that memory if no file
// can be had, as under a limit on the size of files.
func mapSegment(n int) (*Segment, error) {
	private := func() ([]byte, error) { return unix.Mmap(-1, 0, n, protection, unix.MAP_PRIVATE|unix.MAP_ANON) }
	memory, err := private()
	if err != nil {
		return nil, err
	}
	unix.Munmap(memory)
	if s := mapFile(n); s != nil {
		return s, nil
	}
	memory, err = private()
	return &Segment{Memory: memory, File: -1}, err
}

// mapFile returns a segment at the end of the file, or nil.
func mapFile(n int) *Segment {
	if file < 0 && !seccomp.Fatal(unix.SYS_MEMFD_CREATE) {
		file, _ = unix.MemfdCreate("mpivet-alloc", unix.MFD_CLOEXEC)
	}
	if unix.Ftruncate(file, fileSize+int64(n)) != nil {
		return nil
	}
	memory, err := unix.Mmap(file, fileSize, n, protection, unix.MAP_SHARED)
	if err != nil {
		return nil
	}
	fileSize += int64(n)
	return &Segment{Memory: memory, File: file, Offset: fileSize - int64(n)}
}

// release gives whole pages back to the system. They read as zeros afterwards.
func (s *Segment) release(pages []byte) error {
	if s.File < 0 {
		return unix.Madvise(pages, unix.MADV_DONTNEED)
	}
	return unix.Madvise(pages, unix.MADV_REMOVE)
}
