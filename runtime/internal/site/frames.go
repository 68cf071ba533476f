//go:build amd64 || arm64

package site

// firstDepth passes over the frame of Caller.
const firstDepth = 1

// returnAddress follows depth frame pointers from its caller's frame, and returns
// that frame's return address, or 0 at the top of the stack.
func returnAddress(depth int) uintptr
