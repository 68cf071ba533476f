package seccomp

import (
	"runtime"
	"sync"
	"syscall"

	"golang.org/x/sys/unix"
)

// optional lists the calls that the runtime can do without. None has an effect if its arguments are 0.
var optional = []uintptr{
	unix.SYS_MEMFD_CREATE, unix.SYS_PROCESS_VM_READV, unix.SYS_PROCESS_VM_WRITEV, unix.SYS_SCHED_SETAFFINITY,
}

// Fatal reports whether one of the optional calls would kill the process. All are tried
// at its first use, which should be early, since a child costs more as the heap grows.
func Fatal(call uintptr) bool { return fatal()[call] }

var fatal = sync.OnceValue(func() map[uintptr]bool {
	if mode, _ := unix.PrctlRetInt(unix.PR_GET_SECCOMP, 0, 0, 0, 0); mode != unix.SECCOMP_MODE_FILTER || survives(optional) {
		return nil
	}
	calls := map[uintptr]bool{}
	for _, call := range optional {
		calls[call] = !survives([]uintptr{call})
	}
	return calls
})

// survives reports whether a child process gets through the calls.
func survives(calls []uintptr) bool {
	// The child has no Go runtime to handle a signal.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	var all, old unix.Sigset_t
	for i := range all.Val {
		all.Val[i]--
	}
	if unix.PthreadSigmask(unix.SIG_SETMASK, &all, &old) != nil {
		return false
	}
	child, errno := forkAndCall(calls)
	unix.PthreadSigmask(unix.SIG_SETMASK, &old, nil)
	if errno != 0 {
		return false
	}
	for {
		var status unix.WaitStatus
		if _, err := unix.Wait4(int(child), &status, unix.WALL, nil); err != unix.EINTR {
			return err == nil && status.Exited()
		}
	}
}

// forkAndCall starts a child that makes the calls, and neither dumps core nor sends SIGCHLD.
//
//go:nosplit
//go:norace
func forkAndCall(calls []uintptr) (child uintptr, _ syscall.Errno) {
	child, _, errno := syscall.RawSyscall6(unix.SYS_CLONE, 0, 0, 0, 0, 0, 0)
	if child != 0 || errno != 0 {
		return child, errno
	}
	syscall.RawSyscall6(unix.SYS_PRCTL, unix.PR_SET_DUMPABLE, 0, 0, 0, 0, 0)
	for _, call := range calls {
		syscall.RawSyscall6(call, 0, 0, 0, 0, 0, 0)
	}
	for {
		syscall.RawSyscall6(unix.SYS_EXIT_GROUP, 0, 0, 0, 0, 0, 0)
	}
}
