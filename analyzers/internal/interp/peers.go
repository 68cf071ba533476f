package interp

import (
	"go/token"

	"github.com/mpivet/mpivet/analyzers/internal/belief"
	"github.com/mpivet/mpivet/analyzers/internal/code"
	"github.com/mpivet/mpivet/analyzers/internal/value"
)

// Programs on meshes, graphs and sparse matrices go over all processes, and pick those for which a count
// is not zero. To merge the two ways would lose the peers. So a run guesses, and at first
// that each process has something for each other one, which some input is sure to give.

// peerLoop reports whether the innermost loop goes over all processes, and whether it has come to this one.
func (t *Thread) peerLoop() (is, atSelf bool) {
	f := t.Frame
	l := f.loop()
	if l == nil || l.Counter == nil || l.passes > 0 || t.sweep != nil || !t.Whole || !t.isSize(t.get(l.Counter.Bound)) {
		return false, false
	}
	counter := f.regs[f.Func.Blocks[l.Header].Phis[l.Counter.Phi]]
	id := counter.N + l.Counter.Lead // unless it starts above 0, as a distance round a ring does
	return counter.Kind == value.KindInt, id == int64(t.ID) && id == int64(l.Trips)
}

// testsPeer reports whether cond asks if this process has anything to do with another.
// If so, it also returns the answer that a first run gives.
func (t *Thread) testsPeer(cond value.Value) (is, answer bool) {
	answer = true
	if e := cond.Expr(token.NOT); e != nil {
		cond, answer = e.X, false
	}
	c := belief.ClaimOf(cond)
	is, atSelf := t.peerLoop()
	if !is || !c.IsOfZero() || c.About.Why == nil || c.About.Is(value.Murky) || t.Frame.Func.DecidesTrips(t.Frame.block) {
		return false, false
	}
	return true, answer == (atSelf != c.Negated)
}

// notePeerTest notes a known branch that finds this process to have nothing for another, or something for itself.
func (t *Thread) notePeerTest(block *code.Block) {
	is, atSelf := t.peerLoop()
	if in := block.Comparison(); is && in != nil && in.Num.IsInt() && in.Args[1] < 0 && t.get(in.Args[1]).IsZero() {
		f := t.Frame
		isCounter := in.Args[0] == f.Func.Blocks[f.loop().Header].Phis[f.loop().Counter.Phi]
		if !isCounter && t.get(in.Args[0]).IsZero() != atSelf && !f.Func.DecidesTrips(f.block) {
			t.NoteSparse()
		}
	}
}

// FirstOwner is the process that a first run takes to own an item. The one before it often has a role of its own.
const FirstOwner = 1

// testsOwner reports whether cond asks if this process is the one that all have worked out alike, such as the
// owner of a point from the input. If so, it also returns the answer of a first run, in which some process is.
func (t *Thread) testsOwner(cond value.Value) (is, answer bool) {
	if e := cond.Expr(token.NOT); e != nil {
		is, answer = t.testsOwner(e.X)
		return is, !answer
	}
	e := cond.Expr(token.EQL)
	if e == nil || !t.Whole || e.X.Why != nil || e.X.Is(value.Murky) || e.Y.Kind != value.KindInt || e.Y.Why == nil || !e.Y.Is(value.FromRank) {
		return false, false
	}
	return true, e.Y.N == FirstOwner || !t.Possible(value.Equal(e.X, value.Int(FirstOwner)))
}

// NotePeer notes a message to or from another process.
func (t *Thread) NotePeer(id int) {
	if id == t.ID {
		t.NoteOwnPeer()
	}
	for f := t.Frame; f != nil && f.Guessing(); f = f.Parent {
		if f.hunch != nil && !t.HasPassed(f.hunch) {
			f.hunch.Peers |= 1 << id
		}
	}
}
