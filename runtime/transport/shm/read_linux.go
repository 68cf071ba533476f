package shm

import (
	"os"
	"slices"
	"unsafe"

	"github.com/mpivet/mpivet/runtime/internal/arena"
	"github.com/mpivet/mpivet/runtime/internal/runs"
	"github.com/mpivet/mpivet/runtime/transport"
	"golang.org/x/sys/unix"
)

// The words of a region.
const (
	regionAddress = iota // in its process, or 0 if frames are better
	regionOffset         // in its process's arena file
	regionFlags          // and above them, its process's epoch
)

const (
	inArena    = 1 << iota // the offset is valid
	senderIdle             // the sender would help
	epochShift = iota
)

// minDivided is the least that is worth two system calls, and two more frames.
const minDivided = 32 << 10

// maxBusy bounds the messages that may be worth reading from a sender that is busy.
const maxBusy = 1 << 20

// headStart is about what the receiver copies while its request for help is on its way.
const headStart = 4 << 10

func (e *endpoint) Expose(src []byte, sender transport.Attendance) (r transport.Region) {
	if s := arena.SegmentAt(runs.Address(src)); s != nil && s.File >= 0 && e.describeArena(s.File) {
		r[regionOffset], r[regionFlags] = uint64(s.Offset)+uint64(runs.Address(src)-runs.Address(s.Memory)), inArena
	} else if sender == transport.Idle && len(src) >= minDivided {
		r[regionFlags] = senderIdle
	}
	// One core copies a very long message more slowly through the kernel than two do through the ring.
	if !e.denied && (sender == transport.Absent || r[regionFlags] == senderIdle || sender == transport.Busy && len(src) < maxBusy) {
		r[regionAddress] = uint64(runs.Address(src))
	}
	r[regionFlags] |= e.own.epoch.Load() << epochShift
	return r
}

func (e *endpoint) Divide(from transport.Region, dst []byte) (n int, rest transport.Region) {
	if from[regionFlags]&senderIdle == 0 || from[regionAddress] == 0 || e.denied {
		return len(dst), rest
	}
	n = (len(dst) + headStart) / 2 &^ (lineSize - 1)
	rest[regionAddress], rest[regionFlags] = uint64(runs.Address(dst[n:])), e.own.epoch.Load()<<epochShift
	return n, rest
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

// honours reports whether p has not revoked a region.
func (p *peer) honours(r transport.Region) bool {
	return r[regionFlags]>>epochShift == p.slot.epoch.Load()
}

func (e *endpoint) Read(rank int, from transport.Region, dst []byte) bool {
	p := e.peer(rank)
	if !p.honours(from) {
		return false
	}
	if end := from[regionOffset] + uint64(len(dst)); from[regionFlags]&inArena != 0 && p.mapArena(end) {
		copy(dst, p.arena[from[regionOffset]:end])
		e.fence.Add(1) // no processor may look at the epoch before it has the data
		return p.honours(from)
	}
	return e.copyAcross(unix.SYS_PROCESS_VM_READV, p, from, dst) && p.honours(from)
}

func (e *endpoint) Write(rank int, to transport.Region, src []byte) bool {
	p := e.peer(rank)
	// Either this sees the new epoch, or Revoke sees the flag.
	p.out.copying.Store(true)
	defer p.out.copying.Store(false)
	return p.honours(to) && e.copyAcross(unix.SYS_PROCESS_VM_WRITEV, p, to, src)
}

func (e *endpoint) Revoke() bool {
	e.own.epoch.Add(1)
	return !slices.ContainsFunc(e.senders, func(p *peer) bool { return p.in.copying.Load() && !p.gone() })
}

// maxAtOnce bounds the time for which a copy keeps Go's scheduler waiting. Telling the scheduler of
// the system call would have it wake threads, which take the core from a rank.
const maxAtOnce = 1 << 20

// copyAcross has the kernel copy between memory and a region of p's.
func (e *endpoint) copyAcross(call uintptr, p *peer, region transport.Region, memory []byte) bool {
	if region[regionAddress] == 0 || e.denied || p.gone() {
		return false
	}
	for address := uintptr(region[regionAddress]); len(memory) > 0; {
		local, remote := unix.Iovec{Base: &memory[0]}, unix.RemoteIovec{Base: address, Len: min(len(memory), maxAtOnce)}
		local.SetLen(remote.Len)
		n, _, errno := unix.RawSyscall6(call, uintptr(p.slot.lifeline.Process),
			uintptr(unsafe.Pointer(&local)), 1, uintptr(unsafe.Pointer(&remote)), 1, 0)
		if errno != 0 {
			e.denied = errno != unix.EFAULT // memory that was revoked may be gone
			return false
		}
		memory, address = memory[n:], address+n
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
