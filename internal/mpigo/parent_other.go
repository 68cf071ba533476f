//go:build unix && !linux

package mpigo

import "syscall"

// dieWithParent has no means here. A rank that has joined still exits when its control pipe ends.
func dieWithParent(*syscall.SysProcAttr) {}
