package memory

import (
	"go/token"

	"github.com/mpivet/mpivet/analyzers/internal/code"
	"github.com/mpivet/mpivet/analyzers/internal/ident"
	"github.com/mpivet/mpivet/analyzers/internal/value"
)

// Pointer returns the address in v. A nil pointer ends the path, and gives a scratch address.
func (h *Heap) Pointer(v value.Value) *value.Ref {
	if r, ok := v.P.(*value.Ref); ok {
		return r
	}
	switch v = h.User.Settle(v); {
	case v.Kind == value.KindRef:
		return v.P.(*value.Ref)
	case v.Kind == value.KindInt:
		h.User.Fault()
	}
	return &h.Behind(v).Self
}

// Slice returns the slice in v. The bytes of a string count as one.
func (h *Heap) Slice(v value.Value) *value.Slice {
	s := h.sliceIn(v)
	if s.Length.Is(value.Input) {
		if n := h.User.Pinned(s.Length); n.Kind == value.KindInt {
			return &value.Slice{Array: s.Array, Offset: s.Offset, Length: n, Capacity: n}
		}
	}
	return s
}

func (h *Heap) sliceIn(v value.Value) *value.Slice {
	if s, ok := v.P.(*value.Slice); ok {
		return s
	}
	switch v = h.User.Settle(v); v.Kind {
	case value.KindSlice:
		return v.P.(*value.Slice)
	case value.KindInt, value.KindString:
		n := value.Int(int64(len(v.Text()))).With(v.Marks & value.Guessed)
		return h.NewSlice(v.Hash(), v, n, n)
	}
	o := h.Behind(v)
	o.Sliced = true
	return &value.Slice{Array: &o.Self, Length: o.Length, Capacity: value.Derive(value.SaltCap, v).With(value.Natural)}
}

// Peek returns what r holds, without the checks of an access by the program.
func (h *Heap) Peek(r *value.Ref) value.Value {
	if r.Parent == nil {
		return r.Obj.Val
	}
	all := h.Peek(r.Parent)
	if s := r.Via; s != nil && r.Index.Kind != value.KindInt {
		all = h.shownBy(s, all)
	}
	return h.Element(all, r.Index)
}

// shownBy returns an array in which an unknown index of the slice s can find no more than s shows of all.
func (h *Heap) shownBy(s *value.Slice, all value.Value) value.Value {
	from, n := s.Offset.N, s.Length.N
	if s.Offset.Kind != value.KindInt || s.Length.Kind != value.KindInt || from < 0 || n < 1 || from+n > int64(all.Parts()) || IsTable(all) {
		return all
	}
	return value.UniformArray(h.anyOf(all.Shared().P.(*value.Aggregate), int(from), int(n)).Because(all.Why))
}

// Element returns what an array holds at an index.
func (h *Heap) Element(v, index value.Value) value.Value {
	if index.Expr(token.IF) != nil && value.AnyPart(v, value.Value.Refers) {
		index = h.User.Settle(index)
	}
	if index.Kind == value.KindInt {
		return v.Part(int(index.N))
	}
	if e, ok := h.User.PickElement(v, index); ok {
		return e
	}
	return value.Vary(h.AnyElement(v), index)
}

// AnyElement returns a value that stands for each element of an array or a map.
func (h *Heap) AnyElement(v value.Value) value.Value {
	switch a, _ := v.P.(*value.Aggregate); {
	case v.Kind == value.KindString:
		return value.Derive(value.SaltPart, v)
	case a == nil || len(a.Elems) == 0:
		return v.Rest()
	default:
		return h.Blur(a.Rest, h.anyOf(v.Shared().P.(*value.Aggregate), 0, len(a.Elems)).Because(v.Why), value.Value{})
	}
}

// anyOf returns a value that stands for each of n elements of an aggregate that no longer changes.
func (h *Heap) anyOf(a *value.Aggregate, from, n int) value.Value {
	if known := a.Any; known != nil && known.From == from && known.Count == n {
		return known.Val
	}
	all, refers := a.Elems[from], false
	for _, e := range a.Elems[from : from+n] {
		if all.Is(value.Summary) && isPlain(all) && isPlain(e) {
			all.N = int64(ident.Mix(uint64(all.N), e.Hash()))
			all = all.From(e)
		} else {
			all, refers = h.Blur(all, e, value.Value{}), refers || value.AnyPart(e, value.Value.MayRefer)
		}
	}
	if *h.steps += n / 2; !refers {
		a.Any = &value.Blend{From: from, Count: n, Val: all.Shared()}
	}
	return all
}

// isPlain reports whether v is a number that would only add to the identity of a summary.
func isPlain(v value.Value) bool {
	return v.Kind <= value.KindUnknown && v.Arms() == 1 && !v.Is(value.Input|value.NonNil)
}

// Poke stores v at r, without the checks of an access by the program.
func (h *Heap) Poke(r *value.Ref, v value.Value) {
	if h.Sweep != nil {
		v = h.Sweep.Weaken(r, v)
	}
	var buf [6]*value.Ref
	path := buf[:0]
	for step := r; step.Parent != nil; step = step.Parent {
		path = append(path, step)
	}
	h.Set(r.Obj, r.Obj.Val) // journal it before it changes in place
	r.Obj.Val = h.replaced(r.Obj.Val, path, v.Shared())
}

// replaced returns old with v at the path, whose last step is the outermost.
func (h *Heap) replaced(old value.Value, path []*value.Ref, v value.Value) value.Value {
	if len(path) == 0 {
		return v
	}
	step, inner := path[len(path)-1], path[:len(path)-1]
	if step.Index.Kind != value.KindInt {
		all := h.AnyElement(old).Shared()
		h.joining++ // what it blends are elements
		defer func() { h.joining-- }()
		return value.UniformArray(h.Blur(all, h.replaced(all, inner, v), step.Index))
	}
	i := int(step.Index.N)
	a := old.Owned(h.epoch, step.IsElem)
	whole := value.Value{Kind: value.KindAggregate, P: a}
	if i < 0 || step.IsElem && i >= value.MaxElems {
		a.Rest = h.Blur(a.Rest, h.replaced(a.Rest.Shared(), inner, v), step.Index)
		return whole
	}
	if a != old.P {
		*h.steps += len(a.Elems) / 8
	}
	for len(a.Elems) <= i {
		a.Elems = append(a.Elems, whole.Part(len(a.Elems)).Shared())
	}
	a.Elems[i] = h.replaced(a.Elems[i], inner, v)
	return whole
}

// IsTable reports whether v is a short array or map of functions or implementations,
// among which an unknown key is worth a guess.
func IsTable(v value.Value) bool {
	const maxCases = 16
	elems := v.PartList()
	return len(elems) > 1 && len(elems) <= maxCases &&
		value.AnyPart(v, func(e value.Value) bool {
			return e.Kind == value.KindFunc || e.Kind == value.KindIface && e.P.(*value.Iface).Type.Kind != code.KindBasic
		})
}
