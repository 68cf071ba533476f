package memory

import (
	"slices"

	"github.com/mpivet/mpivet/analyzers/internal/value"
)

// MaxCopied is the length up to which a slice is always copied element by element.
const MaxCopied = 64

// Content returns the elements of s as an array.
func (h *Heap) Content(s *value.Slice) value.Value {
	all := h.Peek(s.Array).Shared()
	n, offset := int(s.Length.N), int(s.Offset.N)
	switch {
	case s.Offset.Kind == value.KindInt && s.Length.Kind == value.KindInt && (n <= MaxCopied || offset >= 0 && n <= all.Parts()-offset):
		elems := make([]value.Value, max(n, 0))
		for i := range elems {
			elems[i] = all.Part(offset + i).Shared()
		}
		*h.steps += n / 4
		return value.Array(elems...)
	case s.Offset.IsZero():
		return all
	}
	return value.UniformArray(value.Vary(h.AnyElement(all), s.Offset))
}

// Fill stores the array content in all of s.
func (h *Heap) Fill(s *value.Slice, content value.Value) {
	n := int(s.Length.N)
	differs := func(v value.Value) bool { return v.Why != nil }
	mixes := func() bool {
		v := h.AnyElement(content)
		return !differs(v) && !value.AnyPart(v, differs) && differs(h.AnyElement(h.Peek(s.Array)))
	}
	switch {
	case s.Whole() && h.Sweep == nil:
		h.Set(s.Array.Obj, content.Shared())
	case s.Offset.Kind == value.KindInt && s.Length.Kind == value.KindInt && (n <= MaxCopied || n <= content.Parts() || mixes() && int(s.Offset.N)+n <= value.MaxElems):
		for i := range n {
			h.Poke(s.At(value.Int(int64(i))), content.Part(i))
		}
		*h.steps += n
	default:
		v := h.AnyElement(content)
		if mixes() && (!v.IsZero() || s.Offset.IsZero()) { // to clear a row says nothing of the rest
			// Uniform elements now lie among others, and replay can't tell which is which.
			v = value.Derive(value.SaltBlur, v).With(value.Murky)
		}
		h.Poke(s.At(value.Derive(value.SaltPart, s.Length)), v)
	}
}

// Elements returns the elements of the slice v, if replay keeps them apart.
func (h *Heap) Elements(v value.Value) ([]value.Value, bool) {
	s := h.Slice(v.Unboxed())
	all := h.Content(s)
	if s.Length.Kind != value.KindInt || int(s.Length.N) > all.Parts() {
		return nil, false
	}
	return slices.Clone(all.PartList()[:s.Length.N]), true
}

// Concat returns the array of a's m elements and then b's n.
func (h *Heap) Concat(a, m, b, n value.Value) value.Value {
	switch {
	case m.IsZero():
		return b
	case m.Kind != value.KindInt || n.Kind != value.KindInt || uint64(m.N) > value.MaxElems || uint64(n.N) > uint64(value.MaxElems-m.N):
		return value.UniformArray(h.Blur(h.AnyElement(a), h.AnyElement(b), m))
	}
	elems := make([]value.Value, 0, m.N+n.N)
	for i := range int(m.N) {
		elems = append(elems, a.Part(i).Shared())
	}
	for i := range int(n.N) {
		elems = append(elems, b.Part(i).Shared())
	}
	*h.steps += len(elems) / 4
	return value.Array(elems...)
}

func (h *Heap) HoldsRefs(s *value.Slice) bool {
	return value.AnyPart(s.Array.Obj.Val, value.Value.Refers)
}
