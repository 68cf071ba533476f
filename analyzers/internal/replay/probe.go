package replay

import (
	"go/token"
	"slices"
)

// tryLastTrip runs the last trip of a loop that is about to be summarized, and takes
// it back. Ghost cells lie at both ends of an array, and a summary can't tell them from the rest.
func (t *thread) tryLastTrip(l *loopState, j jump) {
	f := t.frame
	if len(t.pending) == 0 || l.probed || t.underIf || f.summarizing() {
		return
	}
	last, ok := t.lastCount(l, j)
	if !ok {
		return
	}
	l.probed = true
	saved, regs, loops := *f, slices.Clone(f.regs), f.saveLoops()
	start, wasProbing, generalized := t.checkpoint(), t.probing, t.generalized
	t.probing = true
	t.steps += len(regs) / 16

	next := jump{to: j.to, back: true, args: slices.Clone(j.args)}
	for i, phi := range f.fn.Blocks[j.to].Phis {
		next.args[i] = t.blur(f.regs[phi], j.args[i], last)
	}
	next.args[l.Counter.Phi] = last
	for t.halt == running && l.Contains(next.to) {
		t.enter(next)
		next = t.finishBlock()
		for isTrip := false; t.halt == running && next.back && next.to > l.Header && !isTrip; {
			next, isTrip = t.repeat(next)
		}
		if next.to == l.Header {
			break
		}
	}

	t.rollBack(start)
	*f, t.probing, t.generalized = saved, wasProbing, generalized
	copy(f.regs, regs)
	f.restoreLoops(loops)
	if t.halt != stopped {
		t.halt = running
	}
}

// lastCount returns what a loop's counter holds on its last trip, if nothing else ends the loop.
func (t *thread) lastCount(l *loopState, j jump) (value, bool) {
	c := l.Counter
	if c == nil || t.frame.fn.exits(l) != 1 {
		return value{}, false
	}
	step := t.get(c.Step)
	if left, counted := t.remaining(l, j); counted {
		if c.Down {
			step.n = -step.n
		}
		return add(j.args[c.Phi], integer((left-1)*step.n)), left > 0
	}
	last := sub(t.get(c.Bound), integer(c.Lead+boolean(c.Test == token.LSS).n))
	return last, same(step, integer(1)) && !c.Down && (c.Test == token.LSS || c.Test == token.LEQ)
}

func (fn *function) exits(l *loopState) (n int) {
	for _, block := range fn.Blocks[l.Header : l.End+1] {
		for _, e := range block.Succs {
			n += int(boolean(!l.Contains(e.To)).n)
		}
	}
	return n
}
