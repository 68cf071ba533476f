package replay

import (
	"go/token"
)

// A question is why a condition must be decided.
type question struct {
	prefer  bool // the answer in a first run
	assumed bool // the other answer fails the job, or is an error
	final   bool // the other answer is not worth a run
	loop    bool
	guard   bool   // the answer that is not preferred returns at once
	sort    uint64 // tells apart the questions of one instruction
	agreed  bool   // a collective gave all ranks the condition
}

// decide returns the truth of cond in this run, and guesses it if need be.
func (t *thread) decide(cond value, q question) bool {
	if cond.kind == kInt {
		return cond.n != 0
	}
	if e := cond.expr(token.NOT); e != nil {
		q.prefer = !q.prefer
		return !t.decide(e.x, q)
	}
	if e := cond.expr(token.IF); e != nil {
		q.agreed = q.agreed || cond.is(agreed)
		inner := q
		inner.prefer, inner.sort = leadsTo(e, q.prefer), q.sort|onPart
		if t.decide(e.x, inner) {
			return t.decide(e.y, q)
		}
		return t.decide(e.z, q)
	}
	if simpler := t.simplify(cond, true); !same(simpler, cond) {
		return t.decide(simpler, q)
	}
	c := claimOf(cond)
	f := t.factAbout(c.about)
	holds, known := f.implies(c)
	guessed := f.ranks != 0
	if !known {
		answer := t.guess(cond, q)
		holds = answer != c.negated
		f.learn(c, holds)
		t.boundOperands(c.about, f)
		t.reconcile(cond, answer, f)
		guessed = !q.assumed || answer != q.prefer
	}
	if e := cond.expr(token.EQL); e != nil && holds != c.negated && e.x.kind == kUnknown && e.y.kind == kUnknown {
		t.noteEqual(e.x, e.y)
	}
	if guessed {
		t.noteGuess(c.about, f, q, holds)
	}
	return holds != c.negated
}

// leadsTo returns the side of a choice between conditions that is likelier to give the answer.
func leadsTo(e *expr, answer bool) bool {
	if e.y.kind == kInt {
		return (e.y.n != 0) == answer
	}
	return e.z.kind != kInt || (e.z.n != 0) != answer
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
func (t *thread) guess(cond value, q question) bool {
	answer := q.prefer
	if q.final {
		return answer
	}
	if cond.is(murky) || cond.why != nil && !q.assumed {
		answer = answer != t.deviates(t.frame.moment(), q.sort+onAllRanks)
	}
	if cond.why != nil {
		q.sort += onOneRank
	}
	if !cond.is(murky) {
		answer = answer != t.deviates(cond.hash(), q.sort)
	}
	if key := cond.hash() + uint64(boolean(answer).n); cond.why == nil && claimOf(cond).about.is(input) && !t.seen[key] {
		t.seen[key] = true
		t.covered++ // a new setting is as good as new code
	}
	return answer
}

// assume takes cond to have the answer that keeps the job alive, unless it is known not to.
func (t *thread) assume(cond value, answer bool) bool {
	if e := cond.expr(token.NOT); e != nil {
		return !t.assume(e.x, !answer)
	}
	e := cond.expr(token.IF)
	if e == nil {
		return t.decide(cond, question{prefer: answer, assumed: true, final: true})
	}
	wrong := boolean(!answer)
	switch {
	case same(e.y, wrong) && t.assume(e.x, false), same(e.z, wrong) && !t.assume(e.x, true):
		return !answer
	case same(e.y, wrong):
		return t.assume(e.z, answer)
	case same(e.z, wrong):
		return t.assume(e.y, answer)
	}
	return answer // either side may give it, so both stay open
}

// settle returns the case of a choice that holds in this run.
func (t *thread) settle(v value) value {
	for e := v.expr(token.IF); e != nil; e = v.expr(token.IF) {
		arm := e.z
		if t.decide(e.x, question{prefer: !e.y.isZero()}) {
			arm = e.y
		}
		v = arm.because(v.why)
	}
	return v
}
