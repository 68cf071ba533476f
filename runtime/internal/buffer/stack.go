//go:build amd64 || arm64

package buffer

import "unsafe"

// stackDepth returns how far p lies below the top of the calling goroutine's
// stack, or 0 if it is not on that stack. The depth stays the same when the
// stack moves.
//
// It reads the stack's bounds from the first two words of the goroutine's
// descriptor, where runtime/cgo and every function's prologue rely on them.
//
//go:noescape
func stackDepth(p unsafe.Pointer) uintptr
