package interp

import (
	"go/token"
	"slices"

	"github.com/mpivet/mpivet/analyzers/internal/ident"
	"github.com/mpivet/mpivet/analyzers/internal/value"
)

// blur returns a value that stands for both a and b, where by picks between
// them in a way that replay no longer follows.
func (t *Thread) blur(a, b, by value.Value) value.Value { return t.Join(a, b, by, false) }

// Join returns the value that is a if cond holds, and otherwise b. Unless exact,
// it keeps only that the result depends on all three.
func (t *Thread) Join(a, b, cond value.Value, exact bool) value.Value {
	switch {
	case a.Kind == b.Kind && a.N == b.N && a.P == b.P:
		return a
	case a.Kind == value.KindAggregate || b.Kind == value.KindAggregate:
		return t.joinParts(a, b, cond, exact)
	case value.Same(a, b):
		return a
	case t.sweep != nil && (a.MayRefer() || b.MayRefer()) && t.failSweep():
		return a
	}
	if e := cond.Expr(token.LSS); e != nil && e.Float && exact {
		switch { // if a < b { a = b }, in any of its spellings
		case value.Same(e.X, a) && value.Same(e.Y, b):
			return value.Extreme(a, b, false)
		case value.Same(e.X, b) && value.Same(e.Y, a):
			return value.Extreme(a, b, true)
		}
	} else if e := cond.Expr(token.NOT); e != nil && e.X.Expr(token.LSS) != nil && exact {
		return t.Join(b, a, e.X, true)
	}
	exact = exact && a.Arms()+b.Arms() <= value.MaxArms
	if !exact && (isList(a) || isList(b)) {
		a, b = t.anyCase(a), t.anyCase(b)
	}
	if (a.Kind == value.KindSlice || b.Kind == value.KindSlice) && a.Arms()+b.Arms() == 2 {
		// Lists of pointers stay apart: a merged one would lose what they point to.
		if x, y := t.Slice(a), t.Slice(b); !exact || !t.HoldsRefs(x) && !t.HoldsRefs(y) {
			return t.joinSlices(x, y, cond, exact).Value()
		}
	}
	if exact && (a.Kind != value.KindFloat && b.Kind != value.KindFloat || a.IsConstant() && b.IsConstant()) {
		return value.Choice(cond, a, b)
	}
	return t.summarize(a, b, cond)
}

// isList reports whether v, or a case of it, is a slice.
func isList(v value.Value) bool {
	e := v.Expr(token.IF)
	return v.Kind == value.KindSlice || e != nil && (isList(e.Y) || isList(e.Z))
}

// anyCase returns a value that stands for each case of a choice.
func (t *Thread) anyCase(v value.Value) value.Value {
	if e := v.Expr(token.IF); e != nil {
		return t.blur(e.Y, e.Z, e.X)
	}
	return v
}

func (t *Thread) summarize(a, b, by value.Value) value.Value {
	if !a.Is(value.Summary) {
		t.generalized = true
	}
	v := value.Derive(value.SaltBlur, a, b, by).With(value.Summary)
	if a.HasInput() || b.HasInput() {
		v.Marks |= value.Input
		for _, side := range [...]value.Value{a, b} {
			for e := side.Expr(token.IF); e != nil; e = side.Expr(token.IF) {
				t.NoteDefault(v, e.Y)
				side = e.Z
			}
			t.NoteDefault(v, side)
		}
	}
	if (a.Refers() || a.Is(value.NonNil)) && (b.Refers() || b.Is(value.NonNil)) {
		v.Marks |= value.NonNil
	}
	for _, side := range [...]value.Value{a, b} {
		if side.P == nil {
			continue
		}
		if t.listsInput(side) {
			v = v.From(t.Digest(0, side)).With(value.Input)
		} else if side.Refers() || side.Kind == value.KindAggregate || side.Arms() > 1 {
			if lost := t.LoseTrack(side); t.reading() && t.isParsed(side) {
				v = v.From(t.Digest(0, side))
			} else {
				v = v.From(lost)
			}
		}
	}
	if !a.MayRefer() && !b.MayRefer() {
		return v.Outweighed(a, b)
	}
	return v
}

// isParsed reports whether v leads only to data that is the same on all processes, and partly input.
func (t *Thread) isParsed(v value.Value) bool {
	plain := true
	w := walker{t: t, limit: MaxWalked, visit: func(v value.Value) {
		plain = plain && v.Kind < value.KindIface && v.Why == nil && !v.Is(value.Murky)
	}}
	w.walk(v)
	return plain && t.Digest(0, v).Is(value.Input)
}

// listsInput reports whether v is a list or a map that holds nothing but input, as a parser builds.
// Its summary is as free as its elements were.
func (t *Thread) listsInput(v value.Value) bool {
	var parts []value.Value
	if e := v.Expr(token.IF); e != nil {
		parts = []value.Value{e.Y, e.Z}
	} else if s, ok := v.P.(*value.Slice); ok && !t.HoldsRefs(s) {
		parts = append(slices.Clip(s.Array.Obj.Val.PartList()), s.Array.Obj.Val.Rest())
	} else if a := value.Entries(v); a.Keys != nil {
		parts = a.Elems
	}
	found := false
	for _, p := range parts {
		if !p.IsZero() && !p.Is(value.Input) && !t.listsInput(p) {
			return false
		}
		found = found || !p.IsZero()
	}
	return found
}

func (t *Thread) HoldsRefs(s *value.Slice) bool {
	return value.AnyPart(s.Array.Obj.Val, value.Value.Refers)
}

func (t *Thread) joinParts(a, b, cond value.Value, exact bool) value.Value {
	x, _ := a.P.(*value.Aggregate)
	y, _ := b.P.(*value.Aggregate)
	out := &value.Aggregate{IsArray: x != nil && x.IsArray || y != nil && y.IsArray}
	if x != nil && x.Keys != nil || y != nil && y.Keys != nil {
		if x == nil || y == nil || !slices.EqualFunc(x.Keys, y.Keys, value.Same) {
			return t.summarize(a, b, cond)
		}
		out.Keys = x.Keys
	}
	out.Elems = make([]value.Value, max(a.Parts(), b.Parts()))
	for i := range out.Elems {
		out.Elems[i] = t.Join(a.Part(i), b.Part(i), cond, exact).Shared()
	}
	out.Rest = t.blur(a.Rest(), b.Rest(), cond).Shared()
	t.Steps += len(out.Elems) / 2
	return value.Value{Kind: value.KindAggregate, P: out}
}

func (t *Thread) joinSlices(a, b *value.Slice, cond value.Value, exact bool) *value.Slice {
	length := t.Join(a.Length, b.Length, cond, exact).With(value.Natural)
	if a.Array.Hash() == b.Array.Hash() {
		return &value.Slice{Array: a.Array, Offset: t.Join(a.Offset, b.Offset, cond, exact), Length: length, Capacity: t.blur(a.Capacity, b.Capacity, cond)}
	}
	const deepest = 4 // a list may hold itself
	if t.joining == deepest {
		return t.Slice(value.Derive(value.SaltBlur, a.Value(), b.Value()).With(value.Murky))
	}
	t.joining++
	defer func() { t.joining-- }()
	if a.Array.Obj.Source != value.Merged {
		t.generalized = true
	}
	// Neither array need have been written on the other's path, so how the copy
	// differs from them says nothing about whether a loop has settled.
	settled := t.generalized
	content := t.Content(a)
	switch {
	case a.Length.IsZero():
		content = t.Content(b)
	case !b.Length.IsZero():
		content = t.blur(content, t.Content(b), cond)
	}
	if length.Kind != value.KindInt && !exact {
		content = value.UniformArray(t.summarize(t.AnyElement(content), length, cond))
	}
	t.generalized = settled
	s := t.NewSlice(ident.Mix(a.Array.Hash(), b.Array.Hash()), content, length, length)
	s.Array.Obj.Source = value.Merged
	return s
}

// generalize makes everything written since the checkpoint stand for both what
// it held then and what it holds now.
func (t *Thread) generalize(c checkpoint, blur func(old, now value.Value) value.Value) {
	for _, w := range t.since(c) {
		if w.obj.Serial <= c.serial {
			t.set(w.obj, blur(w.old, w.obj.Val))
		}
	}
}
