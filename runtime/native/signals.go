//go:build (linux || darwin) && (amd64 || arm64)

package native

import (
	"unsafe"

	"github.com/ebitengine/purego"
)

// signalHandlers holds a struct sigaction, whatever its layout, for each signal.
type signalHandlers [65][32]uint64

func sigaction(sig int, set, get *[32]uint64) {
	purego.SyscallN(everything.symbol("sigaction"), uintptr(sig), uintptr(unsafe.Pointer(set)), uintptr(unsafe.Pointer(get)))
}

// saveSignals notes the process's signal handlers. MPI libraries install their own, after
// which a nil dereference that Go would turn into a panic kills the process, and so
// does any signal that arrives on a goroutine's small stack.
func saveSignals() *signalHandlers {
	saved := new(signalHandlers)
	for sig := 1; sig < len(saved); sig++ {
		sigaction(sig, nil, &saved[sig])
	}
	return saved
}

func (saved *signalHandlers) restore() {
	for sig, now := range saveSignals() {
		if now[0] != saved[sig][0] { // the handler comes first on every system
			sigaction(sig, &saved[sig], nil)
		}
	}
}
