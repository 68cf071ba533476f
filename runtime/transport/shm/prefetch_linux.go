//go:build amd64 || arm64

package shm

import "unsafe"

// prefetch asks for some cache lines from p on in order to write them, and does not wait.
// A store would do, but the next atomic operation would then wait for the other core.
//
//go:noescape
func prefetch(p unsafe.Pointer, lines int)

// preread is prefetch for two lines that will be read.
//
//go:noescape
func preread(p, q unsafe.Pointer)
