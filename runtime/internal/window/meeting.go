package window

import (
	"sync/atomic"

	"github.com/mpivet/mpivet/runtime/internal/coll"
	"github.com/mpivet/mpivet/runtime/internal/comm"
	"github.com/mpivet/mpivet/runtime/internal/op"
)

// A meeting is a barrier in one shared word, for ranks that arrive within moments of each other.
//
// The word counts all arrivals so far. A rank that tires of waiting flags the round, and all its ranks
// then go through an ordinary barrier, which can sleep, be interrupted and report what is wrong.
// Rounds use two flags in turn, since a rank may be one ahead.
type meeting struct {
	word  *atomic.Uint64 // nil if the ranks can't all reach it
	round uint64
}

const (
	flagBits = 2
	// meetingSpins is how often a rank looks for the others, which takes a few microseconds.
	meetingSpins = 4096
)

// arrive reports whether all ranks have met. If not, it says so on all of them.
func (m *meeting) arrive(ranks int) bool {
	m.round++
	full, flag := m.round*uint64(ranks), m.flag()
	seen := m.word.Add(1 << flagBits)
	for spins := 0; seen&flag == 0 && seen>>flagBits < full; seen = m.word.Load() {
		if spins++; spins > meetingSpins {
			m.word.CompareAndSwap(seen, seen|flag)
		}
	}
	return seen&flag == 0
}

func (m *meeting) flag() uint64 { return 1 << (m.round % flagBits) }

// planMeeting has fences use rank 0's word if every rank can, and none is being traced.
func (w *Window) planMeeting(call *comm.Call) error {
	usable := w.targets[0].direct && !w.hooked
	if err := call.Step(&coll.Signature{Kind: coll.Allreduce, Op: op.And}, &coll.Args{Send: &usable, Recv: &usable}); err != nil {
		return err
	}
	if usable {
		w.meeting.word = &w.targets[0].region.arrivals
	}
	return nil
}

// barrier is that of a fence.
func (w *Window) barrier(call *comm.Call) error {
	m := &w.meeting
	if m.word != nil && m.arrive(len(w.targets)) {
		return nil
	}
	err := call.Step(&coll.Signature{Kind: coll.Barrier}, &coll.Args{})
	if err != nil {
		m.word = nil // the ranks' rounds may now differ
	} else if m.word != nil {
		m.word.And(^m.flag())
	}
	return err
}
