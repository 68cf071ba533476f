package engine

import (
	"runtime"
	_ "unsafe" // for go:linkname
)

// The Go runtime keeps this variable for packages outside it. It is enabled while the collector marks.
//
//go:linkname writeBarrier runtime.writeBarrier
var writeBarrier struct {
	enabled bool
	_       [3]byte
	_       uint64
}

func collecting() bool { return writeBarrier.enabled }

// LetCollect lets a garbage collection that has begun go on, and unlocks the engine meanwhile.
// On a rank with one thread, a goroutine that never blocks would otherwise draw the collection
// out to 10 ms and more, during which every store of a pointer is slow.
func (l *Locked) LetCollect() {
	if l.oneThread && collecting() {
		l.Unlock()
		runtime.Gosched()
		(*Engine)(l).lock()
	}
}
