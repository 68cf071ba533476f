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
	site    uint64
	at      *place
	fact    *fact
	holds   bool
	why     *origin // of the value that it is about
	outside bool    // this rank alone has the value, from beyond the program
	vague   bool    // it is about a summary
	guard   bool    // the other way returns at once
	agreed  bool    // it is about the result of a collective
	murky   bool
	loop    bool // it decided whether a loop goes on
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
	guard   bool   // the answer that is not preferred returns at once
	sort    uint64 // tells apart the questions of one instruction
	agreed  bool   // a collective gave all ranks the condition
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

// simplify puts into arithmetic on unknowns what the run knows of them. If it
// may guess, it also settles the choices among them.
func (t *thread) simplify(v value, mayGuess bool) value {
	return t.substitute(v, mayGuess, 4)
}

func (t *thread) substitute(v value, mayGuess bool, depth int) value {
	e, _ := v.p.(*expr)
	if e == nil || depth == 0 || e.float || !e.op.IsOperator() || e.op == token.ELLIPSIS || e.op == token.NOT {
		return v
	}
	operand := func(x value) value {
		if mayGuess {
			x = t.settle(x)
		}
		if k := t.known(x); k.kind == kInt || x.kind != kUnknown {
			return k
		}
		return t.substitute(x, mayGuess, depth-1)
	}
	t.steps += 2
	if e.x.kind == kString || e.y.kind == kString || e.op == token.EQL && e.y.isConstant() && e.x.p == nil {
		return v // facts cover this, for strings and pointers too
	}
	if x, y := operand(e.x), operand(e.y); !same(x, e.x) || !same(y, e.y) {
		return binary(e.op, code.Int64, x, y).from(v)
	}
	return v
}

// A ruling is a guess about more than one unknown.
type ruling struct {
	cond   value
	answer bool
}

// reconcile ends the path if a guess that pins an unknown down contradicts an earlier one.
func (t *thread) reconcile(cond value, answer bool, f *fact) {
	const maxRulings = 64
	if e, ok := cond.p.(*expr); ok && (e.x.isConstant() == e.y.isConstant() || e.x.p != nil) && len(t.rulings) < maxRulings {
		t.rulings = append(t.rulings, ruling{cond, answer})
	}
	for _, r := range t.rulings {
		if f.low != f.high {
			return
		}
		if v := t.simplify(r.cond, false); v.kind == kInt && (v.n != 0) != r.answer {
			t.aborted = true
			t.endRun()
		}
	}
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

func (t *thread) noteGuess(about value, f *fact, q question, holds bool) {
	first := f.ranks&(1<<t.id) == 0
	f.ranks |= 1 << t.id
	if about.is(murky) {
		t.doubt()
	}
	if isFree(about) && !about.is(murky) || !first && !q.loop {
		return
	}
	h := &hunch{
		site: t.frame.site(), at: t.here(), fact: f, holds: holds,
		murky: about.is(murky), loop: q.loop, agreed: q.agreed || about.is(agreed) && about.why == nil,
	}
	h.benign, h.why, h.guard, h.vague = h.loop && h.agreed, about.why, q.guard, isSummary(about)
	h.outside = h.why != nil && h.why.outside && !about.is(travelled|murky)
	t.allHunches = append(t.allHunches, h)
	t.note(turn{hunch: h})
	if !h.benign && first {
		t.noteDropped(h)
		t.hunches, t.frame.hunch = append(t.hunches, h), h
	}
}

// isFree reports whether a guess about v can go either way: the user picks v, or it tests a random number.
func isFree(v value) bool {
	isRandom := func(v value) bool { return v.is(input) && v.why != nil }
	e := v.expr(token.LSS)
	return v.is(input) || e != nil && e.float && (isRandom(e.x) || isRandom(e.y))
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
	case f.fn.goesOnSwitching(block):
		q.prefer = false // so that each case is one deviation away
	case t.inOpenLoop(func(trips int) bool { return trips >= guessedTrips && trips%2 == 1 }):
		q.prefer = !q.prefer // the preferred way may be what keeps the loop going
	}
	// Some faults need a whole loop to go the other way, such as one that never converges.
	inLoop := l != nil || f.caller != nil && f.caller.inLoop
	if inLoop && !q.assumed && (!q.loop || l != nil && l.Counter != nil && t.get(l.Counter.Bound).kind == kInt && !f.fn.entersLoop(block)) && t.deviates(^f.site(), onAllTrips) {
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
// in a real run. Two ranks that guess on their own may know the same thing in
// different ways; one may guess about what it alone has read.
func (r *run) paired() bool {
	var loner uint64
	return !slices.ContainsFunc(r.allHunches, func(h *hunch) bool {
		if h.murky || !r.entry.Whole && !h.loop && !h.guard {
			return true // a library's argument may be what tells the ranks apart
		}
		if bits.OnesCount64(h.fact.ranks) > 1 {
			return false
		}
		loner |= h.fact.ranks
		return !h.outside || bits.OnesCount64(loner) > 1
	})
}
