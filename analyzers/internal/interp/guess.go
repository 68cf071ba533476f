package interp

import (
	"go/token"

	"github.com/mpivet/mpivet/analyzers/internal/belief"
	"github.com/mpivet/mpivet/analyzers/internal/hunch"
	"github.com/mpivet/mpivet/analyzers/internal/plan"
	"github.com/mpivet/mpivet/analyzers/internal/value"
)

// A Question is why a condition must be decided.
type Question struct {
	Prefer   bool // the answer in a first run
	Assumed  bool // the other answer fails the job, or is an error
	Final    bool // the other answer is not worth a run
	Loop     bool
	survived bool            // the other answer is an error from which the process goes on
	onValue  bool            // it is about which case of a merged value holds
	ofPeer   bool            // it asks whether the process has anything to do with another
	guard    bool            // the answer that is not preferred returns at once
	sort     uint64          // tells apart the questions of one instruction
	leadsTo  plan.Goal       // under the other answer
	agreed   bool            // a collective gave all ranks the condition
	answers  map[uint64]bool // to prefer for parts of the condition
}

// Decide returns the truth of cond in this run, and guesses it if need be.
func (t *Thread) Decide(cond value.Value, q Question) bool {
	if cond.Kind == value.KindInt {
		return cond.N != 0
	}
	if answer, known := belief.Implied(t.guards, cond); known {
		q.Prefer = answer
	}
	if e := cond.Expr(token.NOT); e != nil {
		q.Prefer = !q.Prefer
		return !t.Decide(e.X, q)
	}
	if e := cond.Expr(token.IF); e != nil {
		if answer, ok := t.Granted(cond); ok {
			return answer
		}
		q.agreed = q.agreed || cond.Is(value.Agreed) && (cond.Why == nil || cond.IsTeams())
		inner := q
		inner.Prefer, inner.sort = belief.LeadsTo(e, q.Prefer), q.sort|onPart
		if e.X.Why == nil && belief.IsAboutInput(e.X) { // the setting that lets each process decide shows more
			inner.Prefer = e.Y.IsOwn() && e.Z.IsConstant() || inner.Prefer && !(e.Z.IsOwn() && e.Y.IsConstant())
		}
		if given, ok := t.asksIfGiven(e.X); ok && !t.Bare && belief.Chance(value.Choice(value.Bool(given), e.Y, e.Z), q.Prefer) > 0 {
			inner.Prefer = given // an input file opens more of the program than the defaults do
		}
		before, arm, other := t.deviations, e.Z, e.Y
		if t.Decide(e.X, inner) {
			arm, other = other, arm
		}
		if t.deviations > before && other.Kind == value.KindInt {
			q.Prefer = other.N == 0 // the run is for the other answer
		}
		return t.Decide(arm, q)
	}
	if answer, solved := q.answers[cond.Hash()]; solved {
		q.Prefer = answer
	}
	if simpler := t.Simplify(cond, t.Settle); !value.Same(simpler, cond) && (t.Whole || !t.FollowsFromGuess(cond)) {
		return t.Decide(simpler, q)
	}
	if t.IsEmptyRange(cond) {
		return false
	}
	if belief.MayCancel(cond) {
		cond.Marks |= value.Murky
	}
	c := belief.ClaimOf(cond)
	f := t.FactAbout(c.About)
	f.TakeForCount(c)
	holds, known := f.Implies(c)
	guessed := f.Ranks != 0
	if !known {
		answer := t.guess(cond, q)
		if !t.Rule(cond, c, f, answer) {
			if answer = !answer; q.Assumed || !t.Rule(cond, c, f, answer) {
				t.Aborted = true
				t.EndRun()
			}
		}
		holds = answer != c.Negated
		if answer {
			t.RuleOutReverse(cond, t.ID)
		}
		guessed, f.Site = !q.Assumed || answer != q.Prefer, t.Frame.Site()
	} else if (holds != c.Negated) == q.Prefer {
		t.Promote(cond.Hash(), q.leadsTo)
	} else if guessed {
		t.boundBy = f.Site
	}
	if e := cond.Expr(token.EQL); e != nil && holds != c.Negated && e.X.Kind == value.KindUnknown && e.Y.Kind == value.KindUnknown {
		t.NoteEqual(e.X, e.Y)
	}
	if guessed {
		t.noteGuess(c, f, q, holds)
	}
	return holds != c.Negated
}

// Sorts of deviation, each of which gets its own share of the runs.
const (
	onAllRanks = iota + 1
	onOneRank
	onAllTrips
	onPart   = 4 // of a condition that was merged
	numSorts = 8
)

// guess answers as preferred, unless the run's plan says otherwise: for this
// value alone, or for all ranks at this moment.
func (t *Thread) guess(cond value.Value, q Question) bool {
	answer := q.Prefer
	if q.Final {
		return answer
	}
	if e := cond.Expr(token.EQL); e != nil && e.Y.IsZero() {
		_, opens := t.fallible[e.X.Hash()]
		answer = answer || opens // with the file, there is more to see
	}
	if cond.Why != nil && cond.Why.Order != nil && !cond.Why.Ordering() {
		cond.Why = nil
	}
	c := belief.ClaimOf(cond)
	turnsOn := c.About.Is(value.Input) && c.N == 0 && !c.IsLess && !q.Loop && !q.Assumed && answer == c.Negated
	if turnsOn {
		t.HasDefaults, answer = true, answer != t.Bare
	}
	if h := t.First; h != nil && h.Site == t.Frame.Site() && h.Fact == t.FactAbout(c.About) && h.Fact.Ranks == 1<<t.ID && !q.Loop && !q.Assumed {
		return h.Holds != c.Negated // a later trip may be the first on which it matters
	}
	alike := cond.Is(value.Murky) || cond.IsTeams() // it may be the same on all processes
	if alike || cond.Why != nil && !q.Assumed {
		answer = answer != t.deviates(plan.Option{Key: t.Frame.Moment(), Leads: q.leadsTo}, q.sort+onAllRanks)
	}
	if cond.Why != nil {
		q.sort += onOneRank
	}
	if !alike {
		answer = answer != t.deviates(plan.Option{Key: cond.Hash(), Parts: cond.Why != nil && (!q.Assumed || q.survived), Leads: q.leadsTo, TurnsOff: turnsOn && !t.Bare}, q.sort)
	}
	if cond.Why == nil && c.About.Is(value.Input) && !q.Assumed && t.Frame.OnlySomeRanks() == nil {
		t.NoteInputTest(cond.Hash(), t.FactAbout(c.About))
	}
	if key := cond.Hash() + uint64(value.Bool(answer).N); cond.Why == nil && c.About.Is(value.Input) && !t.noted[key] {
		t.noted[key] = true
		t.Covered++ // a new setting is as good as new code
	}
	return answer
}

// Assume takes cond to have the answer that keeps the job alive, unless it is known not to.
func (t *Thread) Assume(cond value.Value, answer bool) bool {
	if e := cond.Expr(token.NOT); e != nil {
		return !t.Assume(e.X, !answer)
	}
	e := cond.Expr(token.IF)
	if e == nil {
		return t.Decide(cond, Question{Prefer: answer, Assumed: true, Final: true})
	}
	wrong := value.Bool(!answer)
	switch {
	case value.Same(e.Y, wrong) && t.Assume(e.X, false), value.Same(e.Z, wrong) && !t.Assume(e.X, true):
		return !answer
	case value.Same(e.Y, wrong):
		return t.Assume(e.Z, answer)
	case value.Same(e.Z, wrong):
		return t.Assume(e.Y, answer)
	}
	return t.Grant(cond, answer) // either side may give it, so both stay open
}

// Settle returns the case of a choice that holds in this run.
func (t *Thread) Settle(v value.Value) value.Value {
	for e := v.Expr(token.IF); e != nil; e = v.Expr(token.IF) {
		arm := e.Z
		q := Question{Prefer: !e.Y.IsZero() && (e.Y.HasInput() || !e.Z.HasInput()), onValue: true}
		if value.HasCode(e.Y) && value.HasCode(e.Z) {
			q.leadsTo = t.base.goal(0, 1) // always new
		}
		if t.Decide(e.X, q) {
			arm = e.Y
		}
		if e.X.IsOwn() && t.Whole && (e.Y.Kind == value.KindSlice || e.Z.Kind == value.KindSlice) {
			t.NoteDoubt()
			arm = hunch.AsGuessed(arm) // which items are this process's may not fit what the others have
		}
		v = arm.Because(v.Why)
	}
	return v
}
