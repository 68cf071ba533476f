//go:build !amd64 && !arm64

package buffer

import "unsafe"

// stackDepth cannot see the stack's bounds here, so every pointer's target is
// staged.
func stackDepth(unsafe.Pointer) uintptr { return unknownDepth }
