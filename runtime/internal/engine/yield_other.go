//go:build !linux

package engine

import "runtime"

// yieldCore can only reach other goroutines here. Other processes get the core when the caller parks.
func yieldCore() { runtime.Gosched() }

func leaveCore() {}
