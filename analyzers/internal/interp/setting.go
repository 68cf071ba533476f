package interp

import (
	"go/token"
	"slices"

	"github.com/mpivet/mpivet/analyzers/internal/belief"
	"github.com/mpivet/mpivet/analyzers/internal/code"
	"github.com/mpivet/mpivet/analyzers/internal/plan"
	"github.com/mpivet/mpivet/analyzers/internal/value"
)

// Object ends the path, which fails the job because of the values.
func (t *Thread) Object(about ...value.Value) {
	if t.Halt == Running && t.Speculating == 0 && t.Objection == nil && t.Chosen() {
		if t.Objection = t.objection(about...); t.complaint != nil && !value.Derive(0, about...).Is(value.Settings) {
			t.Objection = t.complaint
		}
	}
	t.Die()
}

// Complain notes settings that have led to an error. The job may fail over it later.
func (t *Thread) Complain(cond value.Value) {
	if t.Chosen() && cond.Is(value.Settings) {
		t.complaint, t.complainedAt = t.objection(cond), t.Steps
		t.complaint.Site = t.Here().Stack() // one helper may make all the tests
	}
}

// noteError complains of a test of settings that has just led to an error, which the program may only add to a list.
func (t *Thread) noteError() {
	const just = 12
	if t.Steps-t.testedAt < just && t.complainedAt < t.testedAt {
		t.Complain(t.tested)
	}
}

// HeedComplaint takes a complaint for an objection if the run has ended soon after it,
// as when all ranks leave in good order over a setting that they refuse.
func (r *Run) HeedComplaint() {
	const soon = 500
	if r.Objection == nil && !r.Hung && r.Steps-r.complainedAt < soon*r.Size {
		r.Objection = r.complaint
	}
}

// pin returns an integer as a constant if it is an input.
func (t *Thread) pin(v value.Value) value.Value {
	if v.Kind != value.KindUnknown {
		return v
	}
	return t.pinUnknown(v)
}

func (t *Thread) pinUnknown(v value.Value) value.Value {
	if e := v.Expr(token.IF); e != nil && (e.X.Why == nil || !e.X.Why.Outside && !e.X.Is(value.FromRank)) && belief.IsAboutInput(e.X) && !t.Reading() {
		if e.Y.HasInput() != e.Z.HasInput() { // the other is the default
			t.HasDefaults = true
			t.Decide(e.X, Question{Prefer: e.Z.HasInput() == t.Defaults, Final: true})
		} else if isLost := func(v value.Value) bool { return v.Kind == value.KindUnknown && v.P == nil }; !e.Y.HasInput() && isLost(e.Y) != isLost(e.Z) {
			t.Decide(e.X, Question{Prefer: isLost(e.Z), onValue: true}) // a default list says more than one of any length
		}
		return t.pin(t.Settle(v))
	}
	if !v.IsSetting() || v.Is(value.Natural) && !t.HasRole(v.Hash()) || v.P != nil || v.Why != nil && v.Why.Outside {
		return v
	}
	n, ok := t.Pin(v, t.use(), t.Reading)
	switch key := v.Hash(); {
	case !ok:
		t.unpinned[key] = true
		return v
	case t.unpinned[key]:
		t.restart() // all processes must compute with the same
	}
	return n
}

func (t *Thread) use() plan.Use {
	return plan.Use{Process: t.ID, Step: t.Steps, By: t.Frame, Book: t.Book}
}

// FlagValue returns the value of a command-line flag of a kind such as "Int".
func (t *Thread) FlagValue(kind string, key uint64, deflt value.Value) value.Value {
	return t.Flag(kind, key, deflt, t.use())
}

// UseAsLabel notes that v tells things apart, so that two settings that are used so must differ.
func (t *Thread) UseAsLabel(v value.Value) {
	if t.Assign(v, plan.Label) {
		t.restart()
	}
}

// Pinned returns v as a constant if it is a setting that already has a value.
func (t *Thread) Pinned(v value.Value) value.Value {
	if v.Is(value.Input) && t.HasRole(v.Hash()) {
		return t.pin(v)
	}
	return v
}

// asksIfGiven reports whether cond tests a string flag for being empty, and its truth if the flag is given.
func (t *Thread) asksIfGiven(cond value.Value) (given, ok bool) {
	c := belief.ClaimOf(cond)
	return c.Negated, c.N == 0 && !c.IsLess && t.IsOptionalText(c.About)
}

// Reading reports whether the thread is in a loop of unknown length, as a parser of data is.
func (t *Thread) Reading() bool {
	for f := t.Frame; f != nil && t.Speculating > 0; f = f.Parent {
		if slices.ContainsFunc(f.loops, func(l *loopState) bool { return l.mayHaveEnded && l.Counter == nil || l.passes > 0 }) {
			return true
		}
	}
	return t.standIns > 0
}

func (t *Thread) objection(about ...value.Value) *plan.Objection {
	return t.Blame(t.Frame.Site(), t.Steps, t.lastCompared, about...)
}

// keepListShort gives a length to the input list that the loop around goes through. The loop
// picks a function or an implementation for each item, and a summary would lose those.
func (t *Thread) keepListShort() {
	l := t.Frame.loop()
	if l == nil || l.Counter == nil || !t.Whole {
		return
	}
	if n := t.get(l.Counter.Bound); n.Is(value.Input) && n.Is(value.Natural) && n.Why == nil && t.UseAsList(n) {
		t.restart()
	}
}

// noteFirstUse learns from arithmetic what an input is for, before it gets a value. Sizes are computed from
// some lengths, such as that of a map's lines. And an item's field that is tested against 0 or a size is a position.
func (t *Thread) noteFirstUse(op token.Token, x, y value.Value) {
	switch {
	case t.Reading():
	case op == token.MUL || op == token.QUO:
		for _, n := range [...]value.Value{x, y} {
			if n.Is(value.Natural) && n.Why == nil && t.UseAsLength(n, plan.Extent) {
				t.restart()
			}
		}
	case (op == token.LSS || op == token.GEQ) && (y.IsZero() || y.Is(value.Input|value.Settings)) && t.Frame.Repeats():
		t.UseAsPosition(x)
	}
}

// asSetting returns a float that is rounded as an input, if all processes have computed it alike
// at start-up. Sizes often follow from a length and a spacing.
func (t *Thread) asSetting(v value.Value) value.Value {
	if v.Kind == value.KindUnknown && v.Expr(token.FLOAT) == nil && v.Why == nil && !v.Is(value.Murky) && t.Whole && !t.Frame.inLongLoop() {
		return value.Derive(value.SaltLen, v).With(value.Input)
	}
	return v
}

// picksCase reports whether the instruction compares an input with a case of a switch. Such an input
// names an option, and to guess the case is better than to give it a number that may name none.
func (t *Thread) picksCase(in *code.Instr, x value.Value) bool {
	if in.Tok != token.EQL || x.Kind != value.KindUnknown || !x.Is(value.Input) || t.HasRole(x.Hash()) {
		return false
	}
	fn := t.Frame.Func
	if fn.GoesOnSwitching(&fn.Blocks[t.Frame.block]) {
		t.unpinned[x.Hash()] = true
	}
	return t.unpinned[x.Hash()]
}

// Number returns as much of an integer as the run knows, or can guess from a choice.
func (t *Thread) Number(v value.Value) value.Value { return t.Known(t.pin(t.Settle(v))) }
