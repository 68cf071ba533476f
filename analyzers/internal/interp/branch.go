package interp

import (
	"cmp"
	"go/token"

	"github.com/mpivet/mpivet/analyzers/internal/belief"
	"github.com/mpivet/mpivet/analyzers/internal/code"
	"github.com/mpivet/mpivet/analyzers/internal/ident"
	"github.com/mpivet/mpivet/analyzers/internal/value"
)

// GuessedTrips is how often a loop with an unknown bound runs at first. Three
// trips show what one leaves for the next, and what piles up.
const GuessedTrips = 3

// guessBranch returns the successor of the current block to take on an unknown condition.
func (t *Thread) guessBranch(cond value.Value) int {
	f := t.Frame
	block := &f.Func.Blocks[f.block]
	q, cond := t.pose(block, t.OwnPart(t.ownFailure(t.ownCount(cond))))
	if is, answer := t.testsPeer(cond); is && !q.Assumed {
		q.Prefer, q.ofPeer = answer, true
	} else if is, answer := t.testsOwner(cond); is && !q.Assumed && !q.Loop {
		q.Prefer = answer
	}
	// Some faults need a whole loop to go the other way, such as one that never converges.
	l := f.loop()
	endsAnyway := l != nil && t.hasKnownEnd(l) && !f.Func.EntersLoop(block)
	if f.Repeats() && !q.Assumed && !q.ofPeer && (!q.Loop || endsAnyway) && t.Deviates(^f.Site(), onAllTrips) {
		if q.Prefer = !q.Prefer; q.Loop {
			q.Prefer = l.Contains(block.Succs[0].To)
		}
	}
	q.Prefer, t.boundBy = q.Prefer != (t.contrary[f.Site()] && !q.Loop), 0
	other := block.Succs[value.Bool(q.Prefer).N].To
	q.guard = f.Func.ReturnsAtOnce(other) && len(f.Func.Blocks[other].Instrs) == 0
	// A loop with no trip would leave nothing marked as guessed.
	q.Final = q.Loop && l != nil && l.Trips == 0 && l.Counter == nil && cond.Is(value.Murky) && !l.Contains(other) && t.Whole
	if q.leadsTo = f.goal(other); q.Assumed {
		q.answers = t.Solve(cond, q.Prefer)
	}
	succ := int(value.Bool(!t.Decide(cond, q)).N)
	if q.Loop && l != nil && !l.Contains(other) && block.Succs[succ].To == other {
		t.noteEarlyExit(l)
	}
	if q.Loop && cond.Is(value.Guessed) && cond.Arms() > 1 {
		t.followGuess()
	}
	if t.Took(succ, cond); cond.Why != nil {
		f.side.Extend(f.join(), cond.Why)
	}
	return succ
}

// ownCount is [belief.OwnCount] for the current branch, unless that only goes through a list.
func (t *Thread) ownCount(cond value.Value) value.Value {
	f := t.Frame
	if block := &f.Func.Blocks[f.block]; !cond.Is(value.Murky) || !t.Whole || f.Func.EntersLoop(block) || block.Comparison() != nil && f.testsCounter(block.Comparison()) {
		return cond
	}
	return belief.OwnCount(cond)
}

// noteEarlyExit starts over if a guess at another branch has ended a loop with collectives on its first trip,
// as one to save a checkpoint does if that is also done before a halt.
func (t *Thread) noteEarlyExit(l *loopState) {
	if at := t.boundBy; at != 0 && at != t.Frame.Site() && l.Trips == 0 && t.Meetings != l.collectives && t.Whole && len(t.Choices) == 0 && !t.contrary[at] {
		t.contrary[at] = true
		t.restart()
	}
}

// pose returns the question that the block's branch asks, and the condition to decide.
// It prefers the answer that reaches most code, and ends loops after a few trips.
func (t *Thread) pose(block *code.Block, cond value.Value) (Question, value.Value) {
	f := t.Frame
	q := Question{Prefer: !f.Func.ReturnsAtOnce(block.Succs[0].To) || f.Func.ReturnsAtOnce(block.Succs[1].To)}
	if first, second := f.Func.CallsFrom(block, 0, t.promise), f.Func.CallsFrom(block, 1, t.promise); first != second && block.Succs[0].To > f.block && block.Succs[1].To > f.block {
		q.Prefer = first > second
	} else if cond.Why == nil && f.Func.Continues(f.block, 0) != f.Func.Continues(f.block, 1) {
		q.Prefer = f.Func.Continues(f.block, 1)
	}
	l := f.loop()
	fails := [2]bool{f.Func.Blocks[block.Succs[0].To].Fate != code.GoesOn, f.Func.Blocks[block.Succs[1].To].Fate != code.GoesOn}
	switch {
	case block.ErrSucc != 0:
		q.Prefer, q.Assumed, q.survived = block.ErrSucc == 2, true, !fails[block.ErrSucc-1]
	case fails[0] != fails[1] && (l == nil || l.Counter != nil && l.Header != f.block && l.End != f.block):
		q.Prefer = fails[1]
	case l != nil && l.Contains(block.Succs[0].To) != l.Contains(block.Succs[1].To):
		trips := t.tripsToGuess(l)
		stay := (l.Trips < trips || l.Trips == trips && t.Size == 2 && f.testsAgain(block)) && !t.lastChance(block)
		if t.PartsIn == l.site && cond.Why == nil && f.hasPassedOwnTest(block) {
			stay = false // the run is to show what the process's own part of the condition does
		}
		q.Prefer, q.Loop = l.Contains(block.Succs[0].To) == stay, true
		if id := cond.Hash(); !stay && l.stayedOn == id {
			// The condition must change somewhere that replay can't see.
			cond = value.Derive(uint64(l.Trips), cond).With(value.Murky)
		} else if stay && l.Counter == nil {
			l.stayedOn = id
		}
	case f.Func.EntersLoop(block):
		q.Loop = true
	case f.recursion >= GuessedTrips:
		q.Prefer = !q.Prefer
	case f.Func.GoesOnSwitching(block):
		q.Prefer = false // so that each case is one deviation away
	case t.inOpenLoop(func(trips int) bool { return trips >= GuessedTrips && trips%2 == 1 }):
		q.Prefer = !q.Prefer // the preferred way may be what keeps the loop going
	}
	return q, cond
}

// promise says how much of a program may lie behind a call.
func (m *Machine) promise(callee string) int {
	const much = 8
	if pkg, _ := code.SplitName(callee); m.Program.Communicates(pkg) || pkg == m.home.Path {
		return much
	}
	return 1
}

// testsAgain reports whether to stay in the loop at the block's branch leads only to a test of a
// process's own flag, which may end the loop too.
func (f *Frame) testsAgain(block *code.Block) bool {
	l := f.loop()
	next := &f.Func.Blocks[block.Succs[value.Bool(l.Contains(block.Succs[1].To)).N].To]
	if len(next.Succs) != 2 || l.Contains(next.Succs[0].To) == l.Contains(next.Succs[1].To) || len(next.Instrs) > 0 || next.Cond < 0 {
		return false
	}
	return f.regs[next.Cond].IsOwn()
}

// hasPassedOwnTest reports whether a test of the process's own data has led straight to the block, and could not end the loop alone.
func (f *Frame) hasPassedOwnTest(block *code.Block) bool {
	l, last := f.loop(), &f.Func.Blocks[f.from]
	return block.Idom == f.from && len(last.Succs) == 2 && last.Cond >= 0 && f.regs[last.Cond].IsOwn() && l.Contains(last.Succs[0].To) && l.Contains(last.Succs[1].To)
}

// inOpenLoop reports whether the thread is in a loop with collectives and no counter, on a trip that passes the test.
func (t *Thread) inOpenLoop(test func(trips int) bool) bool {
	for f := t.Frame; f != nil; f = f.Parent {
		for _, l := range f.loops {
			if l.Counter == nil && (t.Meetings != l.collectives || t.Effects != l.effects && l.Trips > 4*GuessedTrips) && test(l.Trips) {
				return true
			}
		}
	}
	return false
}

func (t *Thread) branch(block *code.Block) (succ int, cond value.Value) {
	f := t.Frame
	cond = t.get(block.Cond)
	doomed := [2]bool{t.endsJob(block.Succs[0].To), t.endsJob(block.Succs[1].To)}
	switch {
	case cond.Kind == value.KindInt:
		succ = int(value.Not(cond).N)
		if doomed[succ] && !doomed[1-succ] {
			if !t.Chosen() || !f.Func.ComparesFloats(block) {
				t.Object(cond)
				return succ, cond
			}
			succ = 1 - succ // real settings give results that pass the program's test
		} else if cond.Why == nil && t.Chosen() && f.Func.ComparesFloats(block) && t.lastChance(block) && f.loop().Contains(block.Succs[succ].To) {
			succ = 1 - succ
		}
		if cond.Is(value.Settings) {
			t.tested, t.testedAt = cond, t.Steps
		}
		if f.Func.Blocks[block.Succs[succ].To].Fate > f.Func.Blocks[block.Succs[1-succ].To].Fate {
			t.Complain(cond)
		}
		t.Took(succ, cond)
		if cond.Why != nil {
			f.side.Extend(f.join(), cond.Why)
			t.turnedAt = t.Steps
		}
		if other := block.Succs[1-succ].To; f.Func.loud && !f.Func.Covered[other] && t.IsMain && f.mayTestShare(block, cond) {
			t.NoteUnseen(f.Site(), t.Here, f.Func.goal(other, min(other+1, int32(len(f.Func.Blocks)-1))))
		}
		if len(f.loops) > 0 {
			t.notePeerTest(block)
		}
		if cond.Is(value.Guessed) && t.Speculating == 0 {
			t.followGuess()
		}
		return succ, cond
	case doomed[0] == doomed[1]:
		return undecided, cond
	case t.Speculating == 0 && t.Assume(cond, doomed[1]) != doomed[1]:
		t.Object(cond)
	}
	return int(value.Bool(doomed[0]).N), cond
}

// mayTestShare reports whether a known condition may be about how much the process has. A list or a count
// bears no trace of the rank that has decided how often it was added to, so a test of any for zero may be.
func (f *Frame) mayTestShare(block *code.Block, cond value.Value) bool {
	return block.ErrSucc == 0 && (cond.Why != nil || !cond.Is(value.FromSetting|value.FromRank) && f.Func.TestsForNone(block))
}

// lastChance reports whether the block's branch can leave a loop that is about to fail for having gone on too long.
func (t *Thread) lastChance(block *code.Block) bool {
	f := t.Frame
	l := f.loop()
	if l == nil || l.Counter == nil || !l.Counter.Fatal || l.Contains(block.Succs[0].To) == l.Contains(block.Succs[1].To) {
		return false
	}
	left, counted := t.remaining(l, jump{args: t.getAll(f.Func.Blocks[l.Header].Phis)})
	return counted && left <= 1
}

// followGuess notes that the current branch follows from an earlier doubtful guess.
func (t *Thread) followGuess() {
	t.Frame.guessed.Extend(t.Frame.join(), nil)
	t.NoteFollower(t.Frame.Site(), t.Here)
}

// endsJob reports whether all paths from a block of the current frame end the job.
func (t *Thread) endsJob(block int32) bool {
	fate := t.Frame.Func.Blocks[block].Fate
	return fate == code.EndsProcess && !t.Frame.recovers || fate == code.ReturnsError && t.Frame.failsJob
}

// tripsToGuess returns how often a loop with an unknown bound goes round. One that is costly, or lies in
// others, gets fewer trips. The first process to find that decides it for all.
func (t *Thread) tripsToGuess(l *loopState) int {
	shared := t.sharedLoop(l)
	if l.Trips > 0 && l.Trips > shared.asked && shared.enough == 0 && t.cost(l, 0) > t.allowance() {
		shared.enough = max(l.Trips, 2*int(value.Bool(t.partedAt > 0 || t.PartsIn == l.site || t.Parted && len(t.Choices) > 1).N)) // to leave early shows only if others go on
	}
	shared.asked = max(shared.asked, l.Trips)
	return cmp.Or(shared.enough, GuessedTrips-min(1, len(t.Frame.loops)-1))
}

// allowance returns the steps that one process may spend in a loop that communicates, before it had better
// move on. It shrinks as the run uses up its steps, so that the end of the program is still reached.
func (t *Thread) allowance() int64 { return int64(t.MaxSteps-t.Steps) / int64(8*t.Size) }

// MayFailAlone notes that an error is the same on all processes as far as values go, as that from
// opening an optional input is. But a process that goes its own way on it is taken to fail alone.
func (t *Thread) MayFailAlone(err value.Value, what string) {
	if t.fallible[err.Hash()] = nil; !t.DeclaredUniform() && t.Frame.OnlySomeRanks() == nil {
		t.fallible[err.Hash()] = &value.Origin{What: what, At: t.Here(), Outside: true}
	}
}

// ownFailure returns a test of such an error as one of this process's own, and any other condition as it is.
func (t *Thread) ownFailure(cond value.Value) value.Value {
	if e := cond.Expr(token.NOT); e != nil {
		return value.Not(t.ownFailure(e.X))
	}
	e := cond.Expr(token.EQL)
	if e == nil || !e.Y.IsZero() || t.fallible[e.X.Hash()] == nil || !t.Possible(cond) || t.FactAbout(e.X).High == 0 {
		return cond
	}
	return value.Equal(value.Unknown(ident.Mix(e.X.Hash(), uint64(t.ID))).Because(t.fallible[e.X.Hash()]), e.Y)
}
