package replay

import (
	"go/token"
	"math"
	"math/bits"
	"slices"

	"github.com/mpivet/mpivet/analyzers/internal/code"
)

// A fact is what a run has guessed or assumed of one unknown. All ranks share it.
type fact struct {
	low, high int64
	not       []int64
	ranks     uint64 // that have branched on it
}

// A claim says that an unknown equals a number, or is less than it. Floats,
// strings, bools and pointers are mapped to numbers.
type claim struct {
	about   value
	isLess  bool
	n       int64
	negated bool
}

// A hunch is a guess that replay can't be sure is possible, given the run's other guesses.
type hunch struct {
	site   uint64
	at     *place
	fact   *fact
	holds  bool
	agreed bool // it is about the result of a collective
	murky  bool
	loop   bool // it decided whether a loop goes on
	// benign says that it is possible whatever else was guessed: a loop may
	// end on any trip if a collective's result decides.
	benign bool
}

// A question is why a condition must be decided.
type question struct {
	prefer  bool // the answer in a first run
	assumed bool // the other answer fails the job, or is an error
	final   bool // the other answer is not worth a run
	loop    bool
	agreed  bool // a collective gave all ranks the condition
}

func claimOf(cond value) claim {
	e, _ := cond.p.(*expr)
	if e == nil || e.op != token.EQL && e.op != token.LSS || e.x.isConstant() == e.y.isConstant() {
		return claim{about: cond, negated: true} // that it is not false
	}
	c := claim{about: e.x, isLess: e.op == token.LSS}
	constant := e.y
	if e.x.isConstant() { // k < x is !(x < k+1)
		c.about, constant, c.negated = e.y, e.x, true
	}
	switch {
	case constant.kind == kString && c.isLess:
		return claim{about: cond, negated: true}
	case constant.kind == kString:
		c.n = int64(constant.hash() >> 2)
	case e.float:
		c.n = int64(math.Float64bits(math.Abs(constant.float())))
		if constant.float() < 0 {
			c.n = -c.n
		}
	default:
		var offset int64
		c.about, offset = linear(c.about)
		c.n = constant.n - offset
	}
	c.n += boolean(c.negated).n
	return c
}

func (r *run) factAbout(v value) *fact {
	f := r.facts[v.hash()]
	if f == nil {
		f = &fact{low: math.MinInt64, high: math.MaxInt64}
		if v.is(natural) {
			f.low = 0
		}
		if e := v.expr(token.REM); e != nil && e.y.kind == kInt && e.y.n > 0 {
			f.low, f.high = 0, e.y.n-1
		}
		r.facts[v.hash()] = f
	}
	return f
}

// implies returns the truth of c, before negation, if the fact settles it.
func (f *fact) implies(c claim) (holds, known bool) {
	if c.isLess {
		return f.high < c.n, f.high < c.n || f.low >= c.n
	}
	if c.n < f.low || c.n > f.high || slices.Contains(f.not, c.n) {
		return false, true
	}
	return true, f.low == f.high
}

func (f *fact) learn(c claim, holds bool) {
	switch {
	case c.isLess && holds:
		f.high = c.n - 1
	case c.isLess:
		f.low = c.n
	case holds:
		f.low, f.high = c.n, c.n
	default:
		f.not = append(f.not, c.n)
	}
	for f.low < f.high && slices.Contains(f.not, f.low) {
		f.low++
	}
	for f.low < f.high && slices.Contains(f.not, f.high) {
		f.high--
	}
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
		inner.prefer = leadsTo(e, q.prefer)
		if t.decide(e.x, inner) {
			return t.decide(e.y, q)
		}
		return t.decide(e.z, q)
	}
	c := claimOf(cond)
	f := t.factAbout(c.about)
	holds, known := f.implies(c)
	guessed := f.ranks != 0
	if !known {
		answer := t.guess(cond, q)
		holds = answer != c.negated
		f.learn(c, holds)
		guessed = !q.assumed || answer != q.prefer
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

// guess answers as preferred, unless the run's plan says otherwise: for this
// value alone, or for all ranks at this moment.
func (t *thread) guess(cond value, q question) bool {
	answer := q.prefer
	if q.final {
		return answer
	}
	if cond.is(murky) || cond.why != nil && !q.assumed {
		answer = answer != t.deviates(t.frame.moment())
	}
	if !cond.is(murky) {
		answer = answer != t.deviates(cond.hash())
	}
	return answer
}

func (t *thread) noteGuess(about value, f *fact, q question, holds bool) {
	first := f.ranks&(1<<t.id) == 0
	f.ranks |= 1 << t.id
	if about.is(murky) {
		t.doubt()
	}
	if about.is(input) && !about.is(murky) || !first && !q.loop {
		return
	}
	h := &hunch{
		site: t.frame.site(), at: t.here(), fact: f, holds: holds,
		murky: about.is(murky), loop: q.loop, agreed: q.agreed || about.is(agreed) && about.why == nil,
	}
	h.benign = h.loop && h.agreed
	t.allHunches = append(t.allHunches, h)
	t.note(turn{hunch: h})
	if !h.benign && first {
		t.noteDropped(h)
		t.hunches, t.frame.hunch = append(t.hunches, h), h
	}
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

// number returns as much of an integer as the run knows, or can guess from a choice.
func (t *thread) number(v value) value { return t.known(t.settle(v)) }

// known returns v as a constant if the run's facts leave it one value.
func (t *thread) known(v value) value {
	base, offset := linear(v)
	if f := t.facts[base.hash()]; base.kind == kUnknown && f != nil && f.low == f.high {
		return integer(f.low + offset).from(v).with(fromFlag) // picked, not computed
	}
	return v
}

// guessedTrips is how often a loop with an unknown bound runs at first. Three
// trips show what one leaves for the next, and what piles up.
const guessedTrips = 3

// guessBranch returns the successor of the current block to take on an unknown condition.
func (t *thread) guessBranch(cond value) int {
	f := t.frame
	block := &f.fn.Blocks[f.block]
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
	}
	succ := int(boolean(!t.decide(cond, q)).n)
	t.took(succ, cond)
	return succ
}

func (fn *function) returnsAtOnce(block int32) bool {
	succs := fn.Blocks[block].Succs
	return len(succs) == 1 && int(succs[0].To) == len(fn.Blocks)-1
}

// A moment in a rank's run, from which sure counts.
type since struct {
	hunches int
	under   *hunch // the last one made in a call that had not returned
}

func (t *thread) now() since {
	s := since{hunches: len(t.hunches)}
	for f := t.frame; f != nil && s.under == nil; f = f.parent {
		s.under = f.hunch
	}
	return s
}

// sure reports whether the rank's way from a moment to now is possible. One
// hunch is; two may contradict each other in a way that replay can't see.
func (t *thread) sure(s since, next ...*hunch) bool {
	first := s.under
	for _, h := range append(slices.Clip(t.hunches[s.hunches:]), next...) {
		if first == nil {
			first = h
		}
		if h.site != first.site || h.murky {
			return false
		}
	}
	return first == nil || !first.murky
}

// unguardedSince reports whether the place is in a frame that has not returned, and
// no call from there to here has made a hunch, which might be a test of a value's type.
func (t *thread) unguardedSince(at *place) bool {
	f := t.frame
	for f != nil && f.key != at.frame && f.hunch == nil {
		f = f.parent
	}
	return f != nil && f.key == at.frame
}

// certain reports whether the current call is reached, with its arguments, on no hunch
// but how often loops run and what collectives gave.
func (t *thread) certain() bool {
	for f := t.frame; f != nil; f = f.parent {
		if h := f.hunch; h != nil && (!h.loop && !h.agreed || h.murky) {
			return false
		}
	}
	return true
}

// paired reports whether the run's hunches leave its messages paired as
// in a real run: no rank has guessed on its own.
func (r *run) paired() bool {
	return !slices.ContainsFunc(r.allHunches, func(h *hunch) bool {
		return h.murky || bits.OnesCount64(h.fact.ranks) < 2 || !r.entry.Whole && !h.loop
	})
}
