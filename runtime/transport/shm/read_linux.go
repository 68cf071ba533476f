package shm

import (
	"os"
	"unsafe"

	"github.com/mpivet/mpivet/runtime/internal/arena"
	"github.com/mpivet/mpivet/runtime/transport"
	"golang.org/x/sys/unix"
)

// The words of a region.
const (
	regionAddress = iota // in the sender's process, or 0 if frames are better
	regionOffset         // in the sender's arena file
	regionFile           // 1 if the memory lies in that file
)

func (e *endpoint) Expose(src []byte, attended bool) (r transport.Region) {
	address := uintptr(unsafe.Pointer(&src[0]))
	if s := arena.SegmentAt(address); s != nil && e.describeArena(s.File) {
		r[regionOffset] = uint64(s.Offset) + uint64(address-uintptr(unsafe.Pointer(&s.Memory[0])))
		r[regionFile] = 1
	}
	// The kernel copies more slowly than two cores do together.
	if !attended {
		r[regionAddress] = uint64(address)
	}
	return r
}

// describeArena shows peers where the arena's file is, and reports whether it could.
func (e *endpoint) describeArena(fd int) bool {
	if e.own.arena.Process == 0 {
		if d, err := describe(fd); err == nil {
			e.own.arena = d
		}
	}
	return e.own.arena.Process != 0
}

func (e *endpoint) Read(rank int, from transport.Region, dst []byte) bool {
	p := e.peer(rank)
	if end := from[regionOffset] + uint64(len(dst)); from[regionFile] != 0 && p.mapArena(end) {
		copy(dst, p.arena[from[regionOffset]:end])
		return true
	}
	if from[regionAddress] == 0 || e.noReadv || p.ended.Load() {
		return false
	}
	// One call moves less than 2 GiB.
	for address := uintptr(from[regionAddress]); len(dst) > 0; {
		local := []unix.Iovec{{Base: &dst[0]}}
		local[0].SetLen(len(dst))
		n, err := unix.ProcessVMReadv(int(p.slot.lifeline.Process), local, []unix.RemoteIovec{{Base: address, Len: len(dst)}}, 0)
		if err != nil {
			e.noReadv = true // as under Yama or seccomp
			return false
		}
		dst, address = dst[n:], address+uintptr(n)
	}
	return true
}

// mapArena makes sure that p.arena is at least n bytes long, and reports whether it could.
func (p *peer) mapArena(n uint64) bool {
	if n <= uint64(len(p.arena)) {
		return true
	}
	p.unmapArena()
	file, err := p.slot.arena.open(os.O_RDONLY)
	if err != nil {
		return false
	}
	defer file.Close()
	if info, err := file.Stat(); err == nil {
		p.arena, _ = unix.Mmap(int(file.Fd()), 0, int(info.Size()), unix.PROT_READ, unix.MAP_SHARED)
		unix.Madvise(p.arena, unix.MADV_DONTDUMP)
	}
	return n <= uint64(len(p.arena))
}

func (p *peer) unmapArena() {
	if p.arena != nil {
		unix.Munmap(p.arena)
		p.arena = nil
	}
}
