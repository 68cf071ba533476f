package engine

import "golang.org/x/sys/unix"

// yieldCore lets the kernel run another thread on this core, if one is ready.
func yieldCore() { unix.RawSyscallNoError(unix.SYS_SCHED_YIELD, 0, 0, 0) }
