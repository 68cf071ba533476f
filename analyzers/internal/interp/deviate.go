package interp

import (
	"slices"

	"github.com/mpivet/mpivet/analyzers/internal/code"
	"github.com/mpivet/mpivet/analyzers/internal/plan"
)

// goal returns the blocks that the branch of the current block decides about, as far as they start at a successor.
func (f *Frame) goal(to int32) plan.Goal {
	const horizon = 32
	if last := int32(len(f.Func.Blocks) - 1); to == last {
		return f.Func.goal(0, 0)
	}
	return f.Func.goal(to, min(max(to+1, f.Func.Blocks[f.block].Join), to+horizon))
}

// Deviates reports whether the plan takes the other way at the choice with the key.
// Choices at one instruction count as variations of each other if their sort is the same.
func (t *Thread) Deviates(key, sort uint64) bool { return t.deviates(plan.Option{Key: key}, sort) }

func (t *Thread) deviates(o plan.Option, sort uint64) bool {
	if chosen, first := t.Take(o.Key); chosen {
		if t.deviations++; first && o.Parts && o.Key == t.Latest {
			t.partedAt = t.Steps
		}
		return true
	}
	if f := t.Frame; f.hops <= 1 || t.Whole {
		if f.Parent != nil {
			sort += f.Parent.Site()
		}
		o.Choice, o.Site = 1, f.Site()+sort
		if l := f.loop(); l != nil && f.Instr() == nil && f.helpsToEnd(l) {
			o.Loop = l.site
		}
		t.Offer(o)
	}
	return false
}

// helpsToEnd reports whether the current branch can leave the loop, or goes straight on to a test that can.
func (f *Frame) helpsToEnd(l *loopState) bool {
	blocks := f.Func.Blocks
	leaves := func(e code.Edge) bool { return !l.Contains(e.To) }
	return slices.ContainsFunc(blocks[f.block].Succs, func(e code.Edge) bool {
		return leaves(e) || e.To < blocks[f.block].Join && e.To > f.block && slices.ContainsFunc(blocks[e.To].Succs, leaves)
	})
}

func (fn *Function) goal(from, to int32) plan.Goal {
	return plan.Goal{Func: fn.Func, Covered: fn.Covered, From: from, To: to}
}
