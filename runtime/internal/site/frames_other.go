//go:build !amd64 && !arm64

package site

import "runtime"

const firstDepth = 1

// returnAddress unwinds the stack, since there are no frame pointers here.
func returnAddress(depth int) uintptr {
	var pc [1]uintptr
	runtime.Callers(depth+2, pc[:])
	return pc[0]
}
