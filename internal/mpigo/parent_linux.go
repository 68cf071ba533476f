package mpigo

import "syscall"

// dieWithParent covers the case that mpigo and its guard are killed together.
func dieWithParent(attr *syscall.SysProcAttr) { attr.Pdeathsig = syscall.SIGKILL }
