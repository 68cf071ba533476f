package interp

import (
	"go/token"
	"slices"
	"strings"

	"github.com/mpivet/mpivet/analyzers/internal/code"
	"github.com/mpivet/mpivet/analyzers/internal/ident"
	"github.com/mpivet/mpivet/analyzers/internal/value"
)

// A setting is a command-line flag that holds a number or a bool. Each run gives
// it one concrete value, so that all that follows from it is concrete too.
type setting struct {
	key        uint64
	deflt, val value.Value
	isBool     bool
}

func (t *Thread) FlagValue(kind string, key uint64, deflt value.Value) value.Value {
	if kind == "String" || !deflt.IsConstant() || deflt.Why != nil {
		return value.Derive(key, deflt).With(value.Input)
	}
	i := slices.IndexFunc(t.flags, func(f *setting) bool { return f.key == key })
	if i >= 0 {
		return t.flags[i].val
	}
	f := &setting{key: key, deflt: deflt, val: deflt, isBool: kind == "Bool"}
	if n, ok := t.Choices[key]; ok {
		f.val.N = n
		if kind == "Float64" {
			f.val = value.Value{Kind: value.KindFloat, N: n}
		}
	}
	t.flags = append(t.flags, f)
	switch {
	case f.isBool:
		t.offerFlag(f, value.Not(deflt), false)
		return f.val
	case strings.Contains(kind, "nt") && deflt.N > 1:
		// Sizes that leave some ranks with less than others, or with nothing.
		t.offerFlag(f, value.Int(deflt.N+1), true)
		t.offerFlag(f, value.Int(1), true)
	}
	f.val.Marks |= value.FromSetting
	return f.val
}

// hintFlag offers values on both sides of a constant that a flag's value is compared with.
func (t *Thread) hintFlag(x, constant value.Value) {
	for _, f := range t.flags {
		switch {
		case f.isBool || !value.Same(f.val, x):
		case x.Kind == value.KindFloat || constant.Kind == value.KindFloat:
			t.offerFlag(f, value.Float(constant.Float()+1), false)
			t.offerFlag(f, value.Float(constant.Float()/2), false)
		default:
			t.offerFlag(f, value.Int(constant.N+1), f.deflt.N > constant.N)
			t.offerFlag(f, constant, false)
			if f.deflt.N >= constant.N && constant.N > 1 {
				t.offerFlag(f, value.Int(constant.N-1), true)
			}
		}
	}
}

// offerFlag adds a run with another value for a flag. An odd value is one that
// the program gives no sign of expecting.
func (t *Thread) offerFlag(f *setting, v value.Value, odd bool) {
	if !value.Same(v, f.deflt) {
		t.Offer(Option{Key: f.key, Choice: v.N, Site: ident.Mix(f.key, v.Hash()), Odd: odd, IsFlag: true})
	}
}

// noteOperands learns from arithmetic which trips, sizes and flag values are worth a try.
func (t *Thread) noteOperands(in *code.Instr, x, y value.Value) {
	if in.Tok == token.REM && x.Is(value.Counting) && y.Kind == value.KindInt {
		t.addLandmark(y.N)
	}
	block := &t.Frame.Func.Blocks[t.Frame.block]
	if in.Tok.Precedence() != token.EQL.Precedence() || !x.IsConstant() || !y.IsConstant() {
		return
	}
	if l := t.Frame.loop(); l != nil && l.Counter != nil && slices.Contains(in.Args, l.Counter.Bound) {
		return
	}
	if x.Marks&value.Contagious == 0 {
		x, y = y, x
	}
	if x.Is(value.Counting) && y.Kind == value.KindInt {
		t.addLandmark(y.N)
	}
	if x.Is(value.FromRank) && x.Why == nil {
		t.CheckedSize = true
	}
	if y.Marks&value.Contagious != 0 || len(block.Succs) == 2 && t.Frame.Func.EntersLoop(block) {
		return
	}
	if x.Is(value.FromSetting) {
		t.hintFlag(x, y)
	}
	if x.Is(value.FromRank) && y.Kind == value.KindInt && (x.N == int64(t.ID) || x.N == int64(t.Size)) {
		t.HintSize(y.N, x.Why == nil)
	}
}
