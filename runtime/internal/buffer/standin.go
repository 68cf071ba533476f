package buffer

import (
	"github.com/mpivet/mpivet/runtime/internal/race"
	"github.com/mpivet/mpivet/runtime/internal/runs"
)

// A standIn takes the place of a nonblocking call's receive buffer under the race detector.
type standIn struct {
	flight     race.Flight
	home, away []byte // the user's memory and what stands in for it, unless that is a stage
}

// Guard has the race detector report any access to a buffer that was given to Keep, until Unguard.
// The buffer must have been claimed. send is the call's send buffer, which may share its memory, or nil.
func (b *Buffer) Guard(send *Buffer) {
	if race.Enabled && b.standIn != nil {
		b.guard(send)
	}
}

func (b *Buffer) guard(send *Buffer) {
	s, elements := b.standIn, b.Memory()
	if b.stage == nil && len(b.Data) > 0 {
		shared := send != nil && runs.Meet(send.Data, b.Data)
		whole := b.Data
		if shared && len(send.Data) > len(whole) {
			whole = send.Data
		}
		copied := Aligned(len(whole))
		copy(copied, whole)
		move := func(part []byte) []byte { return copied[runs.Address(part)-runs.Address(whole):][:len(part)] }
		if s.home, s.away = b.Data, move(b.Data); shared {
			send.Data = move(send.Data)
		}
		b.Data = s.away
	}
	s.flight = race.Begin(elements, b.Variable())
}

// Unguard puts what has arrived in the user's memory. It precedes Deliver.
func (b *Buffer) Unguard() {
	if race.Enabled && b.standIn != nil {
		b.unguard()
	}
}

func (b *Buffer) unguard() {
	s := b.standIn
	b.standIn = nil
	if s.flight.End(); s.away != nil && runs.Address(b.Data) == runs.Address(s.away) {
		b.Data = s.home[:copy(s.home, b.Data)]
	}
}
