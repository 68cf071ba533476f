package collective

import (
	"cmp"
	"slices"

	"github.com/mpivet/mpivet/analyzers/internal/code"
	"github.com/mpivet/mpivet/analyzers/internal/finding"
	"github.com/mpivet/mpivet/analyzers/internal/hunch"
	"github.com/mpivet/mpivet/analyzers/internal/ident"
	"github.com/mpivet/mpivet/analyzers/internal/model"
	"github.com/mpivet/mpivet/analyzers/internal/trail"
	"github.com/mpivet/mpivet/analyzers/internal/value"
)

// A mismatch shows where ranks notice it, which may be long after its cause. So
// replay runs once more, notes each turn that the ranks take, and blames the last
// branch at which two of them parted while their collectives were still in step.

// Mismatched reports a mismatch if it finds a cause for it, and says whether it did.
func (c *check) Mismatched(m *model.Mismatch) bool {
	a, b, parted := parting(m)
	c.focus(&a, &b)
	x, y := m.Entry, m.Against
	if y != nil && x.Moment == y.Moment && !m.Drifted {
		if x.Singled && y.Singled && model.Disagreement(x, y) == model.OnRoot {
			c.job.Mute(x.At.Func, x.At.Block) // in a real run only one gets here
			return true
		}
		if !parted || !a.doubts() && !b.doubts() {
			c.reportMismatch(argumentsDiffer(x, y), x.At)
			return true
		}
		return false
	}
	if !parted || !c.convincing(a, b) {
		return false
	}
	f, call := explain(a, b)
	if a.turn.Meetings < a.rank.MutedAt || b.turn.Meetings < b.rank.MutedAt {
		c.job.Mute(call.Func, call.Block) // these may be the partners of those muted just before
	} else {
		c.reportMismatch(f, call)
	}
	if c.job.Replay.Again && a.turn.IsBranch {
		onA, onB := a.reached(), b.reached()
		for block := range onA {
			if onA[block] != onB[block] {
				c.job.Mute(a.turn.At.Func, int32(block))
			}
		}
	}
	return true
}

// explain returns the fault of two ranks that have parted, and the call that is to blame.
func explain(a, b side) (f finding.Fault, call *code.Place) {
	// Both ways may start with the same collectives.
	x, y := a.exclusive(b), b.exclusive(a)
	for x != nil && y != nil && model.Disagreement(x, y) == "" {
		a.entries, b.entries = a.entries[1:], b.entries[1:]
		x, y = a.exclusive(b), b.exclusive(a)
	}
	// What lies earlier in a loop is where a rank goes on to, not what it has turned off for.
	if behind := func(s side) bool { return s.distanceToNext() == wrapsAround }; x != nil && y != nil && behind(a) != behind(b) {
		if behind(a) {
			x = nil
		} else {
			y = nil
		}
	}
	if x == nil && (y != nil || b.distanceToNext() < a.distanceToNext()) {
		a, b, x, y = b, a, y, nil
	}
	e := a.entries[0]
	call = a.callIn(e.At)
	at := cmp.Or(call, a.turn.At)
	if h := cmp.Or(a.guess(b), b.guess(a)); x == nil && h != nil && h.Outside {
		// The ranks would have met again, had one not turned off on its own.
		a.turn = trail.Turn{At: h.At, Cond: value.Value{Why: h.Why}, IsBranch: len(h.At.Func.Blocks[h.At.Block].Succs) == 2}
		b.turn = a.turn
	}
	switch {
	case y == nil:
		f = skipped(a, b, e, at)
	case model.Disagreement(x, y) != model.OnCall:
		f = argumentsDiffer(x, y)
	default:
		f = crossed(a, b, x, y)
	}
	if caller := a.passer(b); caller != nil {
		f.Note(f.At, "this is where ranks part")
		f.At, f.Keys = caller, []*code.Place{caller}
	} else {
		f.Keys = append(f.Keys, a.turn.At)
	}
	f.Notes = append(a.cause(b), f.Notes...)
	return f, cmp.Or(call, e.At)
}

// reportMismatch reports f, and runs the plan again without the call, to see what lies beyond.
func (c *check) reportMismatch(f finding.Fault, call *code.Place) {
	if f.Check == name || c.job.Replay.Paired() || !c.job.Mismatch.Guessed() {
		if c.job.Report(f); f.Check == name || c.job.Ledger.Has(f) || !c.job.Replay.Chosen() && (c.job.Replay.Whole || !f.AnySize) {
			c.job.Mute(call.Func, call.Block)
		}
	}
}

func (s side) doubts() bool {
	return slices.ContainsFunc(s.later, func(u trail.Turn) bool { return u.Doubt })
}

func (s side) wasCut() bool {
	return slices.ContainsFunc(s.later, func(u trail.Turn) bool { return u.Cut })
}

// steady reports whether the rank would take the same turn on any trip of the loops around it.
func (s side) steady() bool {
	return !slices.ContainsFunc(s.later, func(u trail.Turn) bool {
		return u.At != nil && u.At.Site == s.turn.At.Site && (u.Succ != s.turn.Succ || u.Cond.Is(value.Counting))
	})
}

// convincing reports whether two ranks can really part as they did, and go on as they did.
func (c *check) convincing(a, b side) bool {
	x, y := a.turn.Cond, b.turn.Cond
	if x.Kind != value.KindUnknown {
		x, y = y, x
	}
	switch {
	case a.doubts() || b.doubts() || x.Is(value.Murky) || y.Is(value.Murky) || value.MayAgree(x, y) || c.job.IsOneSide():
		return false
	case !c.job.Replay.Whole && a.why(b) != nil && a.why(b).Polled && (a.entries == nil || b.entries == nil):
		return false // a library's caller may poll until each rank has got there
	case x.Kind == value.KindUnknown && value.MayEncode(x, y):
		return false // one may be what the other was encoded from
	case x.Kind != value.KindUnknown:
		if x.Why == nil && y.Why == nil && x.Is(value.Settings&^y.Marks) && y.Is(value.Settings&^x.Marks) && !c.job.Replay.HasVaried(x.Marks^y.Marks) {
			return false // replay has taken one setting for two
		}
		// Skipped trips may have evened the count out, as when ranks take turns.
		if (a.wasCut() || b.wasCut()) && !(a.steady() && b.steady()) {
			return false
		}
	case x.Why == nil && y.Why == nil && (y.Kind == value.KindUnknown || value.IsSummary(x) && !isAboutInput(x)):
		return false // they differ only in how replay came by them
	case a.turn.IsBranch && !c.job.Replay.CanDiffer(x, y), c.repeats(a.turn) && (c.catchesUp(a) || c.catchesUp(b)):
		return false
	}
	// Each side has its own loop of the same collective, and replay has guessed how long one is.
	if x, y := a.exclusive(b), b.exclusive(a); x != nil && y != nil && model.Disagreement(x, y) == "" && (a.guessesTrips(b) || b.guessesTrips(a)) {
		return false
	}
	// A later guess may have been wrong to skip the missing call, as when two ifs
	// together cover all ranks. Then the mismatch must show whichever way it goes.
	first, second := a.guess(b), b.guess(a)
	if first != nil && second != nil {
		return false
	}
	h := cmp.Or(first, second)
	if h == nil {
		return true
	}
	// One guess is possible if it is about the world outside, or is part of the condition that parts the ranks.
	isNested := (!h.Vague || h.Why != nil || h.OnFloats) && (first != nil && a.leadsAloneTo(h.At, b) || second != nil && b.leadsAloneTo(h.At, a))
	if x.Kind != value.KindUnknown && (h.Outside || isNested) && a.guessesOnlyAt(h.Site) && b.guessesOnlyAt(h.Site) {
		return true
	}
	key := ident.Mix(a.turn.At.Site, h.Site)
	c.evidence[key+uint64(value.Bool(h.Holds).N)] = true
	return c.evidence[key] && c.evidence[key+1]
}

// catchesUp reports whether the side goes on to another loop of its own length, which may make up for the first.
func (c *check) catchesUp(s side) bool {
	at := s.turn.At
	return slices.ContainsFunc(s.later, func(u trail.Turn) bool {
		return u.IsBranch && u.Cond.Kind == value.KindUnknown && u.Cond.Why != nil && c.repeats(u) && u.At.Loop() != at.Loop() &&
			!u.At.Func.ComparesFloats(&u.At.Func.Blocks[u.At.Block])
	})
}

// guess returns the side's first hunch that may contradict the turn at which the ranks parted.
func (s side) guess(other side) *hunch.Hunch {
	for _, u := range s.later {
		h := u.Hunch
		if h == nil || h.Loop || h.Site == s.turn.At.Site {
			continue
		}
		if h.Why == nil && !h.Murky && s.rank.Replay.Whole && s.partsOnData(other) {
			continue // what all ranks know can't make up for what only one does
		}
		if h.Why != nil && slices.ContainsFunc(s.earlier, func(u trail.Turn) bool { return u.Hunch != nil && u.Hunch.Site == h.Site }) {
			continue // the next trip asks the same question of new data
		}
		if shared := h.Fact.Ranks&(1<<other.rank.Proc.ID) != 0; !shared || !s.rank.Replay.Whole {
			return h
		}
	}
	return nil
}

func (s side) guessesTrips(other side) bool {
	return slices.ContainsFunc(s.later, func(u trail.Turn) bool {
		h := u.Hunch
		return h != nil && h.Loop && (h.Vague || !h.Outside) && h.Fact.Ranks&(1<<other.rank.Proc.ID) == 0
	})
}

func (s side) guessesOnlyAt(site uint64) bool {
	return !slices.ContainsFunc(s.later, func(u trail.Turn) bool { return u.Hunch != nil && !u.Hunch.Loop && u.Hunch.Site != site })
}

func isAboutInput(cond value.Value) bool {
	e, _ := cond.P.(*value.Expr)
	return cond.Is(value.Input) || e != nil && (isAboutInput(e.X) || e.Y.Is(value.Input))
}

func (s side) partsOnData(other side) bool {
	own := func(v value.Value) bool { return v.Kind == value.KindUnknown && v.Why != nil }
	x, y := s.turn.Cond, other.turn.Cond
	return own(x) && (own(y) || y.IsConstant()) || x.IsConstant() && own(y)
}

// passer returns the call by which another package hands the function of the turn
// what makes ranks part there, or nil. The mistake is then the caller's.
func (s side) passer(other side) *code.Place {
	why, caller := s.why(other), s.turn.At.Caller
	if why == nil || caller == nil || caller.Func.Pkg == s.turn.At.Func.Pkg || why.At.Frame != caller.Frame || why.At.Block != caller.Block {
		return nil
	}
	return caller
}
