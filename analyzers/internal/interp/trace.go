package interp

import (
	"github.com/mpivet/mpivet/analyzers/internal/code"
	"github.com/mpivet/mpivet/analyzers/internal/trail"
	"github.com/mpivet/mpivet/analyzers/internal/value"
)

func (t *Thread) note(u trail.Turn) {
	// Once a run is known to hang, nothing that follows can put that in doubt.
	if t.Tracing && t.Speculating == 0 && (u.At != nil || !t.Hung) {
		u.Meetings = t.Met
		t.Turns = append(t.Turns, u)
	}
}

func (t *Thread) Doubt() { t.note(trail.Turn{Doubt: true}) }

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
		u := trail.Turn{Moment: f.Moment(), At: t.Here(), Succ: succ, Cond: cond, IsBranch: isBranch}
		if isBranch && f.Func.loud {
			u.Sources = t.Sources(u.At, f.Func.Blocks[f.block].Cond, t.get)
		}
		t.note(u)
	}
}

// ArgumentSetAt returns the other line that has set an argument of the current call, if the run is traced and knows one.
// The receiver of a method is the argument 0.
func (t *Thread) ArgumentSetAt(arg int) *code.Place {
	in := t.Frame.Instr()
	if !t.Tracing || in == nil || in.Name != "" || in.Flags&(code.Deferred|code.Spawned) != 0 || arg <= 0 || arg+1 >= len(in.Args) {
		return nil
	}
	return trail.SetAt(t.Sources(t.Here(), in.Args[arg+1], t.get)).Unless(t.Here())
}

// made notes that the current instruction has made an object, which it returns.
func (t *Thread) made(o *value.Object) *value.Object {
	if t.Tracing {
		t.NoteMaker(o, t.Here())
	}
	return o
}
