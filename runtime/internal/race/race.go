// Package race shows Go's race detector that a receive buffer is in flight.
//
// The detector misses the writes of the kernel, of other processes and of libmpi, and those that
// the program's own goroutine makes inside a later call. So in a build with -race, messages arrive
// in other memory and are copied over by Wait. Meanwhile a goroutine that nothing else is ordered
// with writes to the whole buffer, as far as the detector knows.
package race

import "github.com/mpivet/mpivet/runtime/internal/runs"

// A Flight is the time for which the program must leave some memory alone. The zero Flight is over.
type Flight struct{ noted chan struct{} }

// Begin makes every access to memory a data race, the runtime's too, until [Flight.End].
func Begin(memory ...runs.Set) Flight {
	f := Flight{make(chan struct{})}
	go messageMayArriveUntilWait(memory, f.noted)
	return f
}

// messageMayArriveUntilWait is named for the detector's reports, where it is the other access.
//
//go:noinline
func messageMayArriveUntilWait(memory []runs.Set, noted chan<- struct{}) {
	for _, set := range memory {
		for run := range set.All() {
			noteWrite(run)
		}
	}
	close(noted)
}

// End gives the memory back to the calling goroutine.
func (f Flight) End() {
	if f.noted != nil {
		<-f.noted
	}
}
