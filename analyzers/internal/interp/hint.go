package interp

import (
	"cmp"
	"go/token"
	"slices"

	"github.com/mpivet/mpivet/analyzers/internal/code"
	"github.com/mpivet/mpivet/analyzers/internal/plan"
	"github.com/mpivet/mpivet/analyzers/internal/value"
)

// noteOperands learns from arithmetic which trips, sizes and flag values are worth a try.
func (t *Thread) noteOperands(in *code.Instr, x, y value.Value) {
	t.NoteUse(t.ID, x.Marks|y.Marks, t.Frame.OnlySomeRanks() == nil)
	if (in.Tok == token.REM || in.Tok == token.QUO) && y.Is(value.Settings) {
		if x.Is(value.FromRank) && x.Why != nil && x.N == int64(t.ID) || t.isSize(x) {
			t.Assign(y, plan.TeamSize)
		} else if in.Tok == token.REM && t.testsForZero(in) {
			t.Assign(y, plan.Period)
		} else if !x.Is(value.FromRank) || in.Tok == token.REM {
			t.Assign(y, plan.Divisor)
		}
	}
	if (in.Tok == token.QUO || in.Tok == token.REM) && y.Is(value.FromRank) && !y.Is(value.Settings) && x.Is(value.Settings) {
		t.Assign(x, plan.Problem)
		overRanks, _ := t.peerLoop()
		t.NoteShares(x, in.Tok == token.REM && !t.testsForZero(in) || x.Why != nil && x.Is(value.FromRank) || overRanks && t.Frame.scalesCounter(in))
	}
	if in.Tok == token.QUO && x.Why != nil && x.Is(value.FromRank) && x.Is(value.Settings&^y.Marks) && t.Frame.Func.IsProduct(in.Args[0]) {
		t.NoteShares(x, true) // as in coordinate*cells/processes, however the divisor has come about
	}
	if in.Tok == token.SHL && y.Is(value.Settings) {
		t.Assign(y, plan.Exponent)
	}
	if in.Tok == token.REM && x.Is(value.Counting) && y.Kind == value.KindInt {
		t.addLandmark(y.N)
	}
	block := &t.Frame.Func.Blocks[t.Frame.block]
	if in.Tok.Precedence() != token.EQL.Precedence() || !x.IsConstant() || !y.IsConstant() {
		return
	}
	if (in.Tok == token.LSS && x.N >= y.N || in.Tok == token.LEQ && x.N > y.N) && x.Is(value.Settings) && y.Is(value.Settings) && x.Why == nil && t.startsOuterLoop(in) {
		t.NoteEmptyLoop(x, y)
	}
	if t.Frame.testsCounter(in) {
		return
	}
	for _, sides := range [...][2]value.Value{{x, y}, {y, x}} {
		if t.isSize(sides[0]) && sides[1].Is(value.Settings) && sides[1].N > sides[0].N && !t.passesBound(in, x, y) {
			t.NoteGrid(sides[1])
		}
	}
	x0, y0 := x, y
	if x.Marks&value.Contagious == 0 {
		x, y = y, x
	}
	if x.Is(value.Counting) && y.Kind == value.KindInt {
		t.addLandmark(y.N)
	}
	if x.Is(value.FromRank) && x.Why == nil {
		t.CheckedSize = true
	}
	t.lastCompared = [2]int64{x.N, y.N}
	if y.Marks&value.Contagious != 0 || len(block.Succs) == 2 && t.Frame.Func.EntersLoop(block) {
		return
	}
	if x.Is(value.Settings) && x.Why != nil && x.Kind == value.KindInt && y.Kind == value.KindInt && uint64(y.N) <= 2 && x.N >= max(y.N, 1) {
		t.HintFewer(x, max(y.N, 1), t.otherWay(in, x0, y0))
	}
	if x.Is(value.FromSetting) {
		t.HintSetting(x, y, t.otherWay(in, x0, y0))
	}
	if x.Is(value.FromRank) && y.Kind == value.KindInt && (x.N == int64(t.ID) || x.N == int64(t.Size)) {
		t.HintSize(y.N, x.Why == nil)
	}
}

// noteOwnCount hears of arithmetic on a process's own number and a setting. The least value
// of the setting is the likeliest to have processes part, if it is a threshold or the size of a batch.
func (t *Thread) noteOwnCount(in *code.Instr, x, y value.Value) {
	compares := in.Tok.Precedence() == token.EQL.Precedence() && !t.Frame.testsCounter(in)
	roundsUp := in.Tok == token.QUO && x.Is(y.Marks&value.Settings) && t.Scale == plan.Uneven
	if compares && (x.Kind == value.KindUnknown || !x.Is(value.FromRank) || x.Why.Source == nil && x.Is(value.Agreed) && !x.Is(y.Marks&value.Settings)) || roundsUp {
		t.HintThreshold(y)
	}
}

// isDue reports whether the run takes a count to be a multiple of a period in the source,
// which the loop around is too short for. It offers that to a later run.
func (t *Thread) isDue(in *code.Instr, count, period value.Value) bool {
	const shortest = 5
	if in.Args[1] >= 0 || period.N < shortest || count.Kind != value.KindInt || count.N <= 0 || count.N >= period.N || count.Why != nil ||
		count.Is(value.FromRank) || !t.Whole || !t.Frame.Repeats() || t.Frame.OnlySomeRanks() != nil || !t.testsForZero(in) {
		return false
	}
	test := t.Frame.Func.Blocks[t.Frame.block].Instrs[t.Frame.index+1]
	if leads := t.otherWay(&test, count, value.Value{}); leads.IsNew() && t.Speculating == 0 {
		t.Offer(plan.Option{Key: plan.AllDue, Choice: 1, Site: plan.AllDue, Odd: true, Leads: leads})
	}
	return t.Choices[plan.AllDue] != 0
}

// startsOuterLoop reports whether a comparison decides about the first trip of a loop that lies in no other.
func (t *Thread) startsOuterLoop(in *code.Instr) bool {
	f, l := t.Frame, t.Frame.loop()
	block := &f.Func.Blocks[f.block]
	return block.Cond == in.Dst && t.Whole && t.Speculating == 0 && !f.inLoop && (len(f.loops) == 0 && f.Func.EntersLoop(block) || len(f.loops) == 1 && l.Trips == 0 && l.Header == f.block)
}

// testsCounter reports whether a comparison is with the bound of the loop around it.
func (f *Frame) testsCounter(in *code.Instr) bool {
	l := f.loop()
	return l != nil && l.Counter != nil && slices.Contains(in.Args, l.Counter.Bound)
}

// scalesCounter reports whether an instruction's first operand is a multiple of the counter of the loop around it.
func (f *Frame) scalesCounter(in *code.Instr) bool {
	l := f.loop()
	operands := f.Func.Feeding(in.Args[0], func(in *code.Instr) bool { return in.Op == code.Binary })
	return slices.Contains(slices.Collect(operands), f.Func.Blocks[l.Header].Phis[l.Counter.Phi])
}

func (t *Thread) isSize(v value.Value) bool {
	return v.Kind == value.KindInt && v.N == int64(t.Size) && v.Why == nil && v.Marks&(value.FromRank|value.Settings) == value.FromRank
}

// otherWay returns where the comparison would lead with the other result, if it is the condition of a branch.
func (t *Thread) otherWay(in *code.Instr, x, y value.Value) plan.Goal {
	f := t.Frame
	block := &f.Func.Blocks[f.block]
	if block.Cond != in.Dst {
		return plan.Goal{}
	}
	to := block.Succs[value.Binary(in.Tok, in.Num, x, y).N].To
	return f.Func.goal(to, min(to+1, int32(len(f.Func.Blocks)-1)))
}

// passesBound reports whether a comparison of constants is one of order, and spares the job a failure.
func (t *Thread) passesBound(in *code.Instr, x, y value.Value) bool {
	other := t.otherWay(in, x, y)
	return in.Tok != token.EQL && in.Tok != token.NEQ && other.IsKnown() && other.Func.Blocks[other.From].Fate != code.GoesOn
}

// noteDataTest offers a run with vague data, if a test of a process's own floats has a known result.
// Other data could give the other result, on some processes only.
func (t *Thread) noteDataTest(x, y value.Value) {
	if x.IsConstant() && y.IsConstant() && !t.testedData {
		t.testedData = true
		t.Offer(plan.Option{Key: plan.VagueData, Choice: 1, Site: plan.VagueData, Parts: true})
	}
}

// obscure returns what to store for a float under VagueData. Equal numbers keep one identity.
func (t *Thread) obscure(p, v value.Value) value.Value {
	v = v.Because(t.Frame.OnlySomeRanks())
	for r, _ := p.P.(*value.Ref); r != nil && v.Why != nil; r = r.Parent {
		if r.Via != nil && r.Via.Length.N > 3 { // shorter lists are coordinates or bounds
			return value.Derive(value.SaltBlur, v)
		}
	}
	return v
}

// testsForZero reports whether the next instruction compares the result of this one with zero.
func (t *Thread) testsForZero(in *code.Instr) bool {
	f := t.Frame
	rest := f.Func.Blocks[f.block].Instrs[f.index+1:]
	return len(rest) > 0 && (rest[0].Tok == token.EQL || rest[0].Tok == token.NEQ) &&
		rest[0].Args[0] == in.Dst && rest[0].Args[1] < 0 && t.get(rest[0].Args[1]).IsZero()
}

// Draws reports whether the run gives a number for what a seeded generator yields, and offers one that does not.
func (t *Thread) Draws() bool {
	if !t.Whole || t.vague || t.sweep != nil || t.Reading() {
		return false
	}
	t.Offer(plan.Option{Key: plan.VagueData, Choice: 1, Site: plan.VagueData, Parts: true})
	return true
}

// Seed returns the identity of a generator's state. Processes that have no reason to differ in it
// get the same, whatever replay has done to theirs.
func (t *Thread) Seed(state value.Value) uint64 {
	if state.Why != nil {
		return state.Hash()
	}
	now := t.Frame.Moment()
	t.seeds[now] = cmp.Or(t.seeds[now], state.Hash())
	return t.seeds[now]
}
