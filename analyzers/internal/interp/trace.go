package interp

import (
	"github.com/mpivet/mpivet/analyzers/internal/code"
	"github.com/mpivet/mpivet/analyzers/internal/value"
)

// A Turn is a branch that a rank took, a hunch, or a moment at which replay lost sight of something.
type Turn struct {
	Moment   uint64
	At       *code.Place
	Succ     int
	Cond     value.Value
	IsBranch bool // succ is a successor of the block, not a choice of function
	Meetings int  // that the process had met
	Hunch    *Hunch
	Guess    *code.Place // of a doubt that is a guess about a murky value
	Doubt    bool
	Cut      bool // trips with collectives were skipped
}

func (t *Thread) note(u Turn) {
	// Once a run is known to hang, nothing that follows can put that in doubt.
	if t.Tracing && t.Speculating == 0 && (u.At != nil || !t.Hung) {
		u.Meetings = t.Met
		t.Turns = append(t.Turns, u)
	}
}

func (t *Thread) Doubt() { t.note(Turn{Doubt: true}) }

// Took notes which way the thread goes at the current instruction.
func (t *Thread) Took(succ int, cond value.Value) {
	if t.Speculating > 0 {
		return
	}
	if cond.Why.Ordering() {
		t.Steered = cond.Why
	}
	f := t.Frame
	isBranch := f.Instr() == nil
	if isBranch && int(f.Func.Blocks[f.block].ErrSucc) == succ+1 {
		t.Handled = true
	}
	if t.Tracing {
		t.note(Turn{Moment: f.Moment(), At: t.Here(), Succ: succ, Cond: cond, IsBranch: isBranch})
	}
}
