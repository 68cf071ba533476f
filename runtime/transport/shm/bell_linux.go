package shm

import (
	"sync/atomic"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

// The operations of futex(2), on memory that processes share.
const (
	futexWait = 0
	futexWake = 1
)

// notify wakes the slot's rank if it has asked for that.
func (s *slot) notify() {
	if s.armed.Load() {
		s.disarm()
	}
}

func (s *slot) disarm() {
	if s.armed.Swap(false) {
		s.ringBell()
	}
}

func (s *slot) ringBell() {
	s.bell.Add(1)
	unix.RawSyscall(unix.SYS_FUTEX, uintptr(unsafe.Pointer(&s.bell)), futexWake, 1)
}

// answerBell calls wake whenever the bell has rung, until the endpoint closes.
func (e *endpoint) answerBell() {
	defer e.listener.Done()
	for heard := uint32(0); !e.closing.Load(); {
		sleepOn(&e.own.bell, heard)
		heard = e.own.bell.Load()
		e.wake()
	}
}

// sleepOn sleeps if a futex has a value, and first hands this goroutine's processor on. An ordinary
// system call would keep it until Go's monitor notices, which takes up to 20 ms. With GOMAXPROCS=1
// the goroutine that the bell has just woken would wait that long.
//
//go:nosplit
//go:norace
func sleepOn(futex *atomic.Uint32, value uint32) {
	entersyscallblock()
	syscall.RawSyscall6(unix.SYS_FUTEX, uintptr(unsafe.Pointer(futex)), futexWait, uintptr(value), 0, 0, 0)
	exitsyscall()
}

// The Go runtime keeps these functions for packages outside it. The stack must not grow between them.

//go:linkname entersyscallblock runtime.entersyscallblock
func entersyscallblock()

//go:linkname exitsyscall runtime.exitsyscall
func exitsyscall()
