package native

import "unsafe"

// do makes the call as purego does, but without copying 32 arguments that it doesn't have,
// which is a third of the time of an MPI_Test.
func (c *call) do() { cgocall(trampolineAddress, unsafe.Pointer(c)) }

// The Go runtime keeps this function for packages that call C without cgo.
//
//go:linkname cgocall runtime.cgocall
func cgocall(fn uintptr, arg unsafe.Pointer) int32

// trampolineAddress is set in assembly.
var trampolineAddress uintptr
