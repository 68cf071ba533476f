package replay

import (
	"go/token"

	"github.com/mpivet/mpivet/analyzers/internal/code"
)

// decidesTrips reports whether the block's branch enters or ends a loop.
func (fn *function) decidesTrips(index int32) bool {
	block := &fn.Blocks[index]
	loop := &fn.Loops[block.Loop]
	return fn.entersLoop(block) || loop.Contains(block.Succs[0].To) != loop.Contains(block.Succs[1].To)
}

// guessedTrips is how often a loop with an unknown bound runs at first. Three
// trips show what one leaves for the next, and what piles up.
const guessedTrips = 3

// guessBranch returns the successor of the current block to take on an unknown condition.
func (t *thread) guessBranch(cond value) int {
	f := t.frame
	block := &f.fn.Blocks[f.block]
	q, cond := t.pose(block, cond)
	// Some faults need a whole loop to go the other way, such as one that never converges.
	l := f.loop()
	repeats := l != nil || f.caller != nil && f.caller.inLoop
	endsAnyway := l != nil && l.Counter != nil && t.get(l.Counter.Bound).kind == kInt && !f.fn.entersLoop(block)
	if repeats && !q.assumed && (!q.loop || endsAnyway) && t.deviates(^f.site(), onAllTrips) {
		if q.prefer = !q.prefer; q.loop {
			q.prefer = l.Contains(block.Succs[0].To)
		}
	}
	other := block.Succs[boolean(q.prefer).n].To
	q.guard = f.fn.returnsAtOnce(other) && len(f.fn.Blocks[other].Instrs) == 0
	succ := int(boolean(!t.decide(cond, q)).n)
	t.took(succ, cond)
	return succ
}

// pose returns the question that the block's branch asks, and the condition to decide.
// It prefers the answer that reaches most code, and ends loops after a few trips.
func (t *thread) pose(block *code.Block, cond value) (question, value) {
	f := t.frame
	q := question{prefer: !f.fn.returnsAtOnce(block.Succs[0].To) || f.fn.returnsAtOnce(block.Succs[1].To)}
	l := f.loop()
	fails := [2]bool{f.fn.Blocks[block.Succs[0].To].Fate != code.GoesOn, f.fn.Blocks[block.Succs[1].To].Fate != code.GoesOn}
	switch {
	case block.ErrSucc != 0:
		q.prefer, q.assumed = block.ErrSucc == 2, true
	case fails[0] != fails[1] && (l == nil || l.Counter != nil && l.Header != f.block && l.End != f.block):
		q.prefer = fails[1]
	case l != nil && l.Contains(block.Succs[0].To) != l.Contains(block.Succs[1].To):
		stay := l.trips < guessedTrips-min(1, len(f.loops)-1)
		q.prefer, q.loop = l.Contains(block.Succs[0].To) == stay, true
		if id := cond.hash(); !stay && l.stayedOn == id {
			// The condition must change somewhere that replay can't see.
			cond = derive(uint64(l.trips), cond).with(murky)
		} else if stay && l.Counter == nil {
			l.stayedOn = id
		}
	case f.fn.entersLoop(block):
		q.loop = true
	case f.recursion >= guessedTrips:
		q.prefer = !q.prefer
	case f.fn.goesOnSwitching(block):
		q.prefer = false // so that each case is one deviation away
	case t.inOpenLoop(func(trips int) bool { return trips >= guessedTrips && trips%2 == 1 }):
		q.prefer = !q.prefer // the preferred way may be what keeps the loop going
	}
	return q, cond
}

// goesOnSwitching reports whether the block tests a case of a switch that has more.
func (fn *function) goesOnSwitching(block *code.Block) bool {
	next := &fn.Blocks[block.Succs[1].To]
	if len(block.Instrs) == 0 || len(next.Instrs) != 1 {
		return false
	}
	a, b := &block.Instrs[len(block.Instrs)-1], &next.Instrs[0]
	return a.Op == code.Binary && b.Op == code.Binary && a.Tok == token.EQL && b.Tok == token.EQL && a.Args[0] == b.Args[0]
}

// inOpenLoop reports whether the thread is in a loop with collectives and no counter, on a trip that passes the test.
func (t *thread) inOpenLoop(test func(trips int) bool) bool {
	for f := t.frame; f != nil; f = f.parent {
		for _, l := range f.loops {
			if l.Counter == nil && t.collectives != l.collectives && test(l.trips) {
				return true
			}
		}
	}
	return false
}

func (fn *function) returnsAtOnce(block int32) bool {
	succs := fn.Blocks[block].Succs
	return len(succs) == 1 && int(succs[0].To) == len(fn.Blocks)-1
}

func (t *thread) branch(block *code.Block) (succ int, cond value) {
	cond = t.get(block.Cond)
	doomed := [2]bool{t.endsJob(block.Succs[0].To), t.endsJob(block.Succs[1].To)}
	switch {
	case cond.kind == kInt:
		succ = int(not(cond).n)
		if doomed[succ] && !doomed[1-succ] {
			t.die()
		}
		t.took(succ, cond)
		if f := t.frame; cond.why != nil && f.onlySomeRanks() == nil && f.fn.isArm(f.block, succ) {
			f.side = branchSide{cond.why, block.Succs[succ].To}
		}
		return succ, cond
	case doomed[0] == doomed[1]:
		return undecided, cond
	case t.speculating == 0 && t.assume(cond, doomed[1]) != doomed[1]:
		t.die()
	}
	return int(boolean(doomed[0]).n), cond
}

// isArm reports whether a successor of the block is the body of an if, or of its else.
func (fn *function) isArm(block int32, succ int) bool {
	b := &fn.Blocks[block]
	other := &fn.Blocks[b.Succs[1-succ].To]
	hasElse := len(other.Succs) == 1 && other.Succs[0].To > b.Succs[1].To
	return (succ == 0 || hasElse) && !fn.decidesTrips(block)
}

// endsJob reports whether all paths from a block of the current frame end the job.
func (t *thread) endsJob(block int32) bool {
	fate := t.frame.fn.Blocks[block].Fate
	return fate == code.EndsProcess && !t.frame.recovers || fate == code.ReturnsError && t.frame.failsJob
}

// A branchSide is the blocks that only some ranks enter.
type branchSide struct {
	why   *origin
	first int32 // dominates the others
}

// onlySomeRanks returns why only some ranks run the current block, or nil.
func (f *frame) onlySomeRanks() *origin {
	if f.side.why != nil && f.fn.dominates(f.side.first, f.block) {
		return f.side.why
	}
	return nil
}

// entersLoop reports whether the block's branch is the test before a loop's first trip.
func (fn *function) entersLoop(block *code.Block) bool {
	to := block.Succs[0].To
	loop := fn.Blocks[to].Loop
	return loop != 0 && loop != block.Loop && fn.Loops[loop].Header == to
}
