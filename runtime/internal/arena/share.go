package arena

import "os"

// A Handle tells another process of the host where to find a block. It is flat, and so can be sent.
type Handle struct {
	Process, File int64
	Inode         uint64
	Offset, Size  int64  // of the block's segment in the file
	Address       uint64 // of that segment in its process
	Start, Length int64  // of the memory in the segment
}

// Share returns the handle of memory that came from Alloc.
func Share(memory []byte) Handle {
	s := SegmentAt(address(memory))
	return Handle{
		Process: int64(os.Getpid()), File: int64(s.File), Inode: inode(s.File), Offset: s.Offset, Size: int64(len(s.Memory)),
		Address: uint64(s.start), Start: int64(address(memory) - s.start), Length: int64(len(memory)),
	}
}

// Open returns the memory behind a handle, or nil if this process can't reach it. The mapping
// lasts as long as the process. Containers have process numbers of their own, so the caller
// makes sure by the contents that this is the memory that was meant.
func Open(h Handle) []byte {
	var memory []byte
	if s := SegmentAt(uintptr(h.Address)); h.Process == int64(os.Getpid()) && s != nil && inode(s.File) == h.Inode {
		memory = s.Memory
	} else {
		memory = mapForeign(h)
	}
	if end := h.Start + h.Length; end <= int64(len(memory)) {
		return memory[h.Start:end:end]
	}
	return nil
}
