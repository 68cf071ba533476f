package interp

import (
	"go/token"
	"slices"

	"github.com/mpivet/mpivet/analyzers/internal/value"
)

// tryLastTrip runs the last trip of a loop that is about to be summarized, and takes
// it back. Ghost cells lie at both ends of an array, and a summary can't tell them from the rest.
func (t *Thread) tryLastTrip(l *loopState, j jump) {
	f := t.Frame
	if !t.Owes() || l.probed || t.UnderIf || f.summarizing() {
		return
	}
	last, ok := t.lastCount(l, j)
	if !ok {
		return
	}
	l.probed = true
	saved, regs, loops := *f, slices.Clone(f.regs), f.saveLoops()
	start, wasProbing, generalized := t.Checkpoint(), t.Probing, t.Generalized
	t.Probing = true
	t.Steps += len(regs) / 16

	next := jump{to: j.to, back: true, args: slices.Clone(j.args)}
	for i, phi := range f.Func.Blocks[j.to].Phis {
		next.args[i] = t.Blur(f.regs[phi], j.args[i], last)
	}
	next.args[l.Counter.Phi] = last
	for t.Halt == Running && l.Contains(next.to) {
		t.enter(next)
		next = t.finishBlock()
		for isTrip := false; t.Halt == Running && next.back && next.to > l.Header && !isTrip; {
			next, isTrip = t.repeat(next)
		}
		if next.to == l.Header {
			break
		}
	}

	t.RollBack(start)
	*f, t.Probing, t.Generalized = saved, wasProbing, generalized
	copy(f.regs, regs)
	f.restoreLoops(loops)
	if t.Halt != Stopped {
		t.Halt = Running
	}
}

// lastCount returns what a loop's counter holds on its last trip, if nothing else ends the loop.
func (t *Thread) lastCount(l *loopState, j jump) (value.Value, bool) {
	c := l.Counter
	if c == nil || t.Frame.Func.CountExits(l.Loop) != 1 {
		return value.Value{}, false
	}
	step := t.pin(t.get(c.Step))
	if left, counted := t.remaining(l, j); counted {
		if c.Down {
			step.N = -step.N
		}
		return value.Add(j.args[c.Phi], value.Int((left-1)*step.N)), left > 0
	}
	last := value.Sub(t.pin(t.get(c.Bound)), value.Int(c.Lead+value.Bool(c.Test == token.LSS).N))
	return last, value.Same(step, value.Int(1)) && !c.Down && (c.Test == token.LSS || c.Test == token.LEQ)
}
