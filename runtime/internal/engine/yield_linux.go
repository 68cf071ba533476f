package engine

import (
	"runtime"
	"unsafe"

	"github.com/mpivet/mpivet/runtime/internal/seccomp"
	"golang.org/x/sys/unix"
)

// yieldCore lets the kernel run another thread on this core, if one is ready.
func yieldCore() { unix.RawSyscallNoError(unix.SYS_SCHED_YIELD, 0, 0, 0) }

// leaveCore moves this thread to another of its cores, and then lets it run on all again.
func leaveCore() {
	if seccomp.Fatal(unix.SYS_SCHED_SETAFFINITY) {
		return
	}
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	var allowed unix.CPUSet
	var current uint32
	if _, _, errno := unix.RawSyscall(unix.SYS_GETCPU, uintptr(unsafe.Pointer(&current)), 0, 0); errno != 0 ||
		unix.SchedGetaffinity(0, &allowed) != nil {
		return
	}
	others := allowed
	if others.Clear(int(current)); unix.SchedSetaffinity(0, &others) == nil {
		unix.SchedSetaffinity(0, &allowed)
	}
}
