package collective

import (
	"slices"

	"github.com/mpivet/mpivet/analyzers/internal/calls"
	"github.com/mpivet/mpivet/analyzers/internal/code"
	"github.com/mpivet/mpivet/analyzers/internal/interp"
	"github.com/mpivet/mpivet/analyzers/internal/model"
)

// bears reports whether a guess at a place can decide about a collective. That is so unless
// it is at a branch, and nothing between there and where its two ways meet can lead to one.
func (c *check) bears(at *code.Place) bool {
	fn := at.Func
	block := &fn.Blocks[at.Block]
	if len(block.Succs) != 2 || at.Pos != block.Pos {
		return true
	}
	first := at.Block + 1
	for loop := &fn.Loops[block.Loop]; loop.Depth > 0 && !loop.Contains(block.Join); loop = &fn.Loops[loop.Parent] {
		first = loop.Header
	}
	// A way that returns may hand the decision to the caller.
	return int(block.Join) == len(fn.Blocks)-1 && len(fn.Blocks[block.Join].Phis) > 1 || c.meets(fn, fn.Blocks[first:block.Join])
}

// meets reports whether the blocks of a function may lead to a collective.
func (c *check) meets(fn *code.Func, blocks []code.Block) bool {
	for _, block := range blocks {
		for _, in := range block.Instrs {
			if in.Op != code.Call {
				continue
			}
			if in.Name != "" || in.Args[0] >= 0 || c.calleeMeets(fn.Consts[^in.Args[0]].Text) {
				return true
			}
		}
	}
	return false
}

func (c *check) calleeMeets(name string) bool {
	meets, known := c.callees[name]
	if !known {
		c.callees[name] = true // recursion errs on this side
		fn := c.job.Replay.Program.Func(name)
		if call := model.Meaning(name, fn); call != nil {
			meets = call.Kind.Collective() || call.Kind == calls.Unfollowed
		} else if fn != nil {
			meets = c.meets(fn, fn.Blocks)
		}
		c.callees[name] = meets
	}
	return meets
}

// focus drops from a side the later guesses that bear on no collective.
func (c *check) focus(s *side) {
	s.later = slices.DeleteFunc(slices.Clone(s.later), func(u interp.Turn) bool {
		return u.Hunch != nil && !c.bears(u.Hunch.At) || u.Guess != nil && !c.bears(u.Guess)
	})
}

// repeats reports whether a turn decides how often a loop with collectives runs.
func (c *check) repeats(u interp.Turn) bool {
	if !u.IsBranch || !u.At.Func.DecidesTrips(u.At.Block) {
		return false
	}
	loop := u.At.Loop()
	return c.meets(u.At.Func, u.At.Func.Blocks[loop.Header:loop.End+1])
}
