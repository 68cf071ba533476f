package shm

import (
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
		unix.Syscall6(unix.SYS_FUTEX, uintptr(unsafe.Pointer(&e.own.bell)), futexWait, uintptr(heard), 0, 0, 0)
		heard = e.own.bell.Load()
		e.wake()
	}
}
