package memory

import (
	"go/token"
	"slices"

	"github.com/mpivet/mpivet/analyzers/internal/ident"
	"github.com/mpivet/mpivet/analyzers/internal/value"
)

// Blur returns a value that stands for both a and b, where by picks between
// them in a way that replay no longer follows.
func (h *Heap) Blur(a, b, by value.Value) value.Value { return h.Join(a, b, by, false) }

// Join returns the value that is a if cond holds, and otherwise b. Unless exact,
// it keeps only that the result depends on all three.
func (h *Heap) Join(a, b, cond value.Value, exact bool) value.Value {
	switch {
	case a.Kind == b.Kind && a.N == b.N && a.P == b.P:
		return a
	case a.Kind == value.KindAggregate || b.Kind == value.KindAggregate:
		return h.joinParts(a, b, cond, exact)
	case value.Same(a, b):
		return a
	case h.Sweep != nil && (a.MayRefer() || b.MayRefer()):
		h.Sweep.Fail()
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
		return h.Join(b, a, e.X, true)
	}
	exact = exact && a.Arms()+b.Arms() <= value.MaxArms
	if !exact && (isList(a) || isList(b)) {
		a, b = h.anyCase(a), h.anyCase(b)
	}
	if (a.Kind == value.KindSlice || b.Kind == value.KindSlice) && a.Arms()+b.Arms() == 2 {
		// Lists of pointers stay apart: a merged one would lose what they point to.
		if x, y := h.Slice(a), h.Slice(b); !exact || !h.HoldsRefs(x) && !h.HoldsRefs(y) {
			return h.joinSlices(x, y, cond, exact).Value()
		}
	}
	if exact && (a.Kind != value.KindFloat && b.Kind != value.KindFloat || a.IsConstant() && b.IsConstant()) {
		return value.Choice(cond, a, b)
	}
	if parsed, ok := h.parsedOrNil(a, b, cond); ok {
		return parsed
	}
	return h.Summarize(a, b, cond)
}

// parsedOrNil joins the results of a parser, which has many ways to return nil and one to return its input.
func (h *Heap) parsedOrNil(a, b, cond value.Value) (value.Value, bool) {
	var only value.Value
	if !pointsToOne(a, &only) || !pointsToOne(b, &only) || !h.isPlainData(only) || !h.Digest(0, only).Is(value.Input) {
		return value.Value{}, false
	}
	isSet := value.Derive(value.SaltFound, a, b, cond)
	return value.Choice(isSet, only, value.Value{}), isSet.Why == nil && !isSet.Is(value.Murky)
}

// pointsToOne reports whether each case of v is nil or the same pointer as only, which it sets to the first.
func pointsToOne(v value.Value, only *value.Value) bool {
	if e := v.Expr(token.IF); e != nil {
		return pointsToOne(e.Y, only) && pointsToOne(e.Z, only)
	}
	if v.Kind == value.KindRef && only.IsZero() {
		*only = v
	}
	return v.IsZero() || v.Kind == value.KindRef && value.Same(v, *only)
}

// isList reports whether v, or a case of it, is a slice.
func isList(v value.Value) bool {
	e := v.Expr(token.IF)
	return v.Kind == value.KindSlice || e != nil && (isList(e.Y) || isList(e.Z))
}

// anyCase returns a value that stands for each case of a choice.
func (h *Heap) anyCase(v value.Value) value.Value {
	if e := v.Expr(token.IF); e != nil {
		return h.Blur(e.Y, e.Z, e.X)
	}
	return v
}

func (h *Heap) Summarize(a, b, by value.Value) value.Value {
	if !a.Is(value.Summary) {
		h.Generalized = true
	}
	v := value.Derive(value.SaltBlur, a, b, by.AsChooser()).With(value.Summary)
	if a.HasInput() || b.HasInput() {
		v.Marks |= value.Input
		for _, side := range [...]value.Value{a, b} {
			for e := side.Expr(token.IF); e != nil; e = side.Expr(token.IF) {
				h.User.NoteDefault(v, e.Y)
				side = e.Z
			}
			h.User.NoteDefault(v, side)
		}
	}
	if (a.Refers() || a.Is(value.NonNil)) && (b.Refers() || b.Is(value.NonNil)) {
		v.Marks |= value.NonNil
	}
	for _, side := range [...]value.Value{a, b} {
		if side.P == nil {
			continue
		}
		switch {
		case h.listsInput(side):
			v = v.From(h.Digest(0, side)).With(value.Input)
		case !side.Refers() && side.Kind != value.KindAggregate && side.Arms() == 1:
		case h.User.Reading() && h.isPlainData(side) && h.Digest(0, a, b, by).Is(value.Input):
			v = v.From(h.Digest(0, side))
		default:
			v = v.From(h.LoseTrack(side))
		}
	}
	if !a.MayRefer() && !b.MayRefer() {
		if v.IsSetting() {
			v.Marks &^= value.Mixed
		}
		return v.Outweighed(a, b)
	}
	return v
}

// isPlainData reports whether v leads only to data that is the same on all processes.
func (h *Heap) isPlainData(v value.Value) bool {
	plain := true
	w := Walker{Heap: h, Limit: MaxWalked, Visit: func(v value.Value) {
		plain = plain && v.Kind < value.KindIface && v.Why == nil && !v.Is(value.Murky)
	}}
	w.Walk(v)
	return plain
}

// listsInput reports whether v is a list or a map that holds nothing but input, as a parser builds.
// Its summary is as free as its elements were.
func (h *Heap) listsInput(v value.Value) bool {
	var parts []value.Value
	if e := v.Expr(token.IF); e != nil {
		parts = []value.Value{e.Y, e.Z}
	} else if s, ok := v.P.(*value.Slice); ok && !h.HoldsRefs(s) {
		parts = append(slices.Clip(s.Array.Obj.Val.PartList()), s.Array.Obj.Val.Rest())
	} else if a := value.Entries(v); a.Keys != nil {
		parts = a.Elems
	} else if r, ok := v.P.(*value.Ref); ok && r.Parent == nil && r.Obj.Val.Is(value.Summary) {
		parts = []value.Value{r.Obj.Val}
	}
	found := false
	for _, p := range parts {
		if !p.IsZero() && !p.Is(value.Input) && !h.listsInput(p) {
			return false
		}
		found = found || !p.IsZero()
	}
	return found
}

func (h *Heap) joinParts(a, b, cond value.Value, exact bool) value.Value {
	x, _ := a.P.(*value.Aggregate)
	y, _ := b.P.(*value.Aggregate)
	out := &value.Aggregate{IsArray: x != nil && x.IsArray || y != nil && y.IsArray}
	if x != nil && x.Keys != nil || y != nil && y.Keys != nil {
		if x == nil || y == nil || !slices.EqualFunc(x.Keys, y.Keys, value.Same) {
			return h.Summarize(a, b, cond)
		}
		out.Keys = x.Keys
	}
	out.Elems = make([]value.Value, max(a.Parts(), b.Parts()))
	for i := range out.Elems {
		out.Elems[i] = h.Join(a.Part(i), b.Part(i), cond, exact).Shared()
	}
	out.Rest = h.Blur(a.Rest(), b.Rest(), cond).Shared()
	*h.steps += len(out.Elems) / 2
	return value.Value{Kind: value.KindAggregate, P: out}
}

func (h *Heap) joinSlices(a, b *value.Slice, cond value.Value, exact bool) *value.Slice {
	length := h.Join(a.Length, b.Length, cond, exact).With(value.Natural)
	if length.Is(value.Summary) && length.Why == nil && ((a.Length.Marks|b.Length.Marks)&value.Input != 0 || h.User.Reading() && h.Digest(0, a.Value(), b.Value()).Is(value.Input)) {
		length.Marks |= value.Input
	}
	if a.Array.Hash() == b.Array.Hash() {
		return &value.Slice{Array: a.Array, Offset: h.Join(a.Offset, b.Offset, cond, exact), Length: length, Capacity: h.Blur(a.Capacity, b.Capacity, cond)}
	}
	const deepest = 4 // a list may hold itself
	if h.joining == deepest {
		return h.Slice(value.Derive(value.SaltBlur, a.Value(), b.Value()).With(value.Murky))
	}
	h.joining++
	defer func() { h.joining-- }()
	if a.Array.Obj.Source != value.Merged {
		h.Generalized = true
	}
	// Neither array need have been written on the other's path, so how the copy
	// differs from them says nothing about whether a loop has settled.
	settled := h.Generalized
	content := h.Content(a)
	switch {
	case a.Length.IsZero():
		content = h.Content(b)
	case !b.Length.IsZero():
		content = h.Blur(content, h.Content(b), cond)
	}
	if length.Kind != value.KindInt && !exact {
		content = value.UniformArray(h.Summarize(h.AnyElement(content), length, cond))
	}
	h.Generalized = settled
	s := h.NewSlice(ident.Mix(a.Array.Hash(), b.Array.Hash()), content, length, length)
	s.Array.Obj.Source, s.Array.Obj.Several = value.Merged, cond.IsZero() || a.Array.Obj.Several || b.Array.Obj.Several || h.joining > 1
	return s
}

// Generalize makes everything written since the checkpoint stand for both what
// it held then and what it holds now.
func (h *Heap) Generalize(c Checkpoint, blur func(old, now value.Value) value.Value) {
	for _, w := range h.WritesSince(c) {
		if w.Obj.Serial <= c.Serial {
			h.Set(w.Obj, blur(w.Val, w.Obj.Val))
		}
	}
}

// Forget returns what a location may hold after skipped trips, given what it held
// before and after the watched ones. It goes on pointing where it did.
func (h *Heap) Forget(old, now, by value.Value, period int) value.Value {
	switch {
	case value.Same(old, now):
		return now
	case now.Kind == value.KindSlice && !value.Same(h.Slice(old).Length, h.Slice(now).Length) && !h.HoldsRefs(h.Slice(now)):
		return h.Blur(old, now, by)
	case now.Refers():
		return now
	case now.Kind == value.KindInt && old.Kind == value.KindInt && now.Is(value.FromRank) && now.Why != nil:
		// A cursor that starts elsewhere on each rank may well move in step with the others.
		return h.Blur(old, now, by).With(value.Murky)
	case now.Kind != value.KindAggregate || now.P.(*value.Aggregate).Keys != nil:
		return h.Blur(old, now, by)
	}
	a := now.Owned(-1, now.P.(*value.Aggregate).IsArray)
	a.Epoch = 0
	changed := 0
	for i := range a.Elems {
		changed += int(value.Bool(!value.Same(old.Part(i), a.Elems[i])).N)
		a.Elems[i] = h.Forget(old.Part(i), a.Elems[i], by, period)
	}
	a.Rest = h.Forget(old.Rest(), a.Rest, by, period)
	v := value.Value{Kind: value.KindAggregate, P: a}
	if a.IsArray && changed >= period && !value.AnyPart(v, value.Value.Refers) {
		return value.UniformArray(h.AnyElement(v)) // the loop is working its way through the array
	}
	return v
}
