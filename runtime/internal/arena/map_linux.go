package arena

import "golang.org/x/sys/unix"

// The file behind all segments, and its length. Both are guarded by mu.
var (
	file     = -1
	fileSize int64
)

func mapSegment(n int) (*Segment, error) {
	if file < 0 {
		fd, err := unix.MemfdCreate("mpivet-alloc", unix.MFD_CLOEXEC)
		if err != nil {
			return nil, err
		}
		file = fd
	}
	if err := unix.Ftruncate(file, fileSize+int64(n)); err != nil {
		return nil, err
	}
	memory, err := unix.Mmap(file, fileSize, n, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_SHARED)
	if err != nil {
		return nil, err
	}
	fileSize += int64(n)
	return &Segment{Memory: memory, File: file, Offset: fileSize - int64(n)}, nil
}

// release gives whole pages back to the system. They read as zeros afterwards.
func (*Segment) release(pages []byte) error { return unix.Madvise(pages, unix.MADV_REMOVE) }
