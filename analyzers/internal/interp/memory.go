package interp

import (
	"go/token"
	"slices"

	"github.com/mpivet/mpivet/analyzers/internal/code"
	"github.com/mpivet/mpivet/analyzers/internal/ident"
	"github.com/mpivet/mpivet/analyzers/internal/value"
)

// A heap is the memory of one rank, with a journal by which writes can be taken back.
type heap struct {
	epoch   int
	serial  int
	journal []write
	Assumed map[uint64]*value.Object
	globals map[string]*value.Object
}

type write struct {
	obj *value.Object
	old value.Value
}

// A checkpoint is a moment to which a heap can return.
type checkpoint struct{ writes, serial int }

func (h *heap) checkpoint() checkpoint {
	h.epoch++
	return checkpoint{len(h.journal), h.serial}
}

func (h *heap) rollBack(to checkpoint) {
	for _, w := range slices.Backward(h.journal[to.writes:]) {
		w.obj.Val = w.old
	}
	h.journal = h.journal[:to.writes]
	h.epoch++
}

// since returns each object written since the checkpoint, with the value that it had then.
func (h *heap) since(c checkpoint) []write {
	var writes []write
	h.epoch++
	for _, w := range h.journal[c.writes:] {
		if w.obj.Epoch != h.epoch {
			w.obj.Epoch = h.epoch
			writes = append(writes, w)
		}
	}
	h.epoch++
	return writes
}

func (h *heap) set(o *value.Object, v value.Value) {
	if o.Epoch != h.epoch {
		o.Epoch = h.epoch
		h.journal = append(h.journal, write{o, o.Val})
	}
	o.Val = v
}

func (h *heap) NewObject(id uint64, v value.Value) *value.Object {
	h.serial++
	o := &value.Object{ID: id, Val: v, Serial: h.serial, Epoch: h.epoch}
	o.Self.Obj = o
	return o
}

func (h *heap) NewSlice(id uint64, content, length, capacity value.Value) *value.Slice {
	o := h.NewObject(id, content)
	o.Length = capacity
	return &value.Slice{Array: &o.Self, Length: length, Capacity: capacity}
}

// Behind returns the object that an unknown pointer, slice or map leads to.
func (h *heap) Behind(v value.Value) *value.Object {
	o := h.Assumed[v.Hash()]
	if o == nil {
		o = h.NewObject(v.Hash(), value.Derive(value.SaltPointee, v).With(v.Marks&value.Input))
		o.Length = value.Derive(value.SaltLen, v).With(value.Natural | v.Marks&value.Input)
		o.Source, o.Serial, o.Epoch = value.Assumed, 0, 0 // it was there all along
		h.Assumed[o.ID] = o
	}
	return o
}

// Pointer returns the address in v. A nil pointer ends the path, and gives a scratch address.
func (t *Thread) Pointer(v value.Value) *value.Ref {
	if r, ok := v.P.(*value.Ref); ok {
		return r
	}
	switch v = t.Settle(v); {
	case v.Kind == value.KindRef:
		return v.P.(*value.Ref)
	case v.Kind == value.KindInt:
		t.fault()
	}
	return &t.Behind(v).Self
}

// Slice returns the slice in v. The bytes of a string count as one.
func (t *Thread) Slice(v value.Value) *value.Slice {
	if s, ok := v.P.(*value.Slice); ok {
		return s
	}
	switch v = t.Settle(v); v.Kind {
	case value.KindSlice:
		return v.P.(*value.Slice)
	case value.KindInt, value.KindString:
		n := value.Int(int64(len(v.Text())))
		return t.NewSlice(v.Hash(), v, n, n)
	}
	o := t.Behind(v)
	o.Sliced = true
	return &value.Slice{Array: &o.Self, Length: o.Length, Capacity: value.Derive(value.SaltCap, v).With(value.Natural)}
}

// Peek returns what r holds, without the checks of an access by the program.
func (t *Thread) Peek(r *value.Ref) value.Value {
	if r.Parent == nil {
		return r.Obj.Val
	}
	all := t.Peek(r.Parent)
	if s := r.Via; s != nil && r.Index.Kind != value.KindInt {
		all = t.shownBy(s, all)
	}
	return t.element(all, r.Index)
}

func (t *Thread) element(v, index value.Value) value.Value {
	if index.Expr(token.IF) != nil && value.AnyPart(v, value.Value.Refers) {
		index = t.Settle(index)
	}
	if index.Kind == value.KindUnknown && !index.Is(value.Summary) && isTable(v) {
		for i := range v.Parts() {
			if t.Decide(value.Equal(index, value.Int(int64(i))), Question{Prefer: i == v.Parts()-1, sort: numSorts * uint64(i)}) {
				return v.Part(i).Because(index.Why)
			}
		}
	}
	if index.Kind == value.KindInt {
		return v.Part(int(index.N))
	}
	return value.Vary(t.AnyElement(v), index)
}

// AnyElement returns a value that stands for each element of an array or a map.
func (t *Thread) AnyElement(v value.Value) value.Value {
	switch a, _ := v.P.(*value.Aggregate); {
	case v.Kind == value.KindString:
		return value.Derive(value.SaltPart, v)
	case a == nil || len(a.Elems) == 0:
		return v.Rest()
	default:
		return t.blur(a.Rest, t.anyOf(v.Shared().P.(*value.Aggregate), 0, len(a.Elems)).Because(v.Why), value.Value{})
	}
}

// anyOf returns a value that stands for each of n elements of an aggregate that no longer changes.
func (t *Thread) anyOf(a *value.Aggregate, from, n int) value.Value {
	if known := a.Any; known != nil && known.From == from && known.Count == n {
		return known.Val
	}
	all, refers := a.Elems[from], false
	for _, e := range a.Elems[from : from+n] {
		if all.Is(value.Summary) && isPlain(all) && isPlain(e) {
			all.N = int64(ident.Mix(uint64(all.N), e.Hash()))
			all = all.From(e)
		} else {
			all, refers = t.blur(all, e, value.Value{}), refers || value.AnyPart(e, value.Value.Refers)
		}
	}
	if t.Steps += n / 2; !refers && t.Halt == Running {
		a.Any = &value.Blend{From: from, Count: n, Val: all.Shared()}
	}
	return all
}

// isPlain reports whether v is a number that would only add to the identity of a summary.
func isPlain(v value.Value) bool {
	return v.Kind <= value.KindUnknown && v.Arms() == 1 && !v.Is(value.Input|value.NonNil)
}

// Poke stores v at r, without the checks of an access by the program.
func (t *Thread) Poke(r *value.Ref, v value.Value) {
	if t.sweep != nil {
		v = t.weaken(r, v)
	}
	var buf [6]*value.Ref
	path := buf[:0]
	for step := r; step.Parent != nil; step = step.Parent {
		path = append(path, step)
	}
	t.set(r.Obj, r.Obj.Val) // journal it before it changes in place
	r.Obj.Val = t.replaced(r.Obj.Val, path, v.Shared())
}

// replaced returns old with v at the path, whose last step is the outermost.
func (t *Thread) replaced(old value.Value, path []*value.Ref, v value.Value) value.Value {
	if len(path) == 0 {
		return v
	}
	step, inner := path[len(path)-1], path[:len(path)-1]
	if step.Index.Kind != value.KindInt {
		all := t.AnyElement(old).Shared()
		return value.UniformArray(t.blur(all, t.replaced(all, inner, v), step.Index))
	}
	i := int(step.Index.N)
	a := old.Owned(t.epoch, step.IsElem)
	whole := value.Value{Kind: value.KindAggregate, P: a}
	if i < 0 || step.IsElem && i >= value.MaxElems {
		a.Rest = t.blur(a.Rest, t.replaced(a.Rest.Shared(), inner, v), step.Index)
		return whole
	}
	if a != old.P {
		t.Steps += len(a.Elems) / 8
	}
	for len(a.Elems) <= i {
		a.Elems = append(a.Elems, whole.Part(len(a.Elems)).Shared())
	}
	a.Elems[i] = t.replaced(a.Elems[i], inner, v)
	return whole
}

// Load reads through the pointer p as the program does.
func (t *Thread) Load(p value.Value) value.Value {
	r := t.Pointer(p)
	t.Access(value.Region{At: r}, Reading)
	v := t.Peek(r).Shared().Because(p.Why)
	if o := r.Obj.Unordered; o != nil && t.Frame.loop() != nil {
		v = v.Because(&value.Origin{What: o.What, At: o.At, Order: t.Frame.traversal()})
	}
	return v
}

// Store writes through the pointer p as the program does.
func (t *Thread) Store(p, v value.Value) {
	r := t.Pointer(p)
	t.Access(value.Region{At: r}, Writing)
	r.Obj.Unordered = nil
	// A list is being filled in the order of a map, rather than updated by key or added to.
	if r.IsElem && v.Why.Ordering() && !p.Why.Ordering() && !t.Peek(r).Why.Ordering() {
		r.Obj.Unordered = v.Why
	}
	t.Poke(r, t.Frame.stamp(v, v.Kind == value.KindFloat || r.IsElem && v.Kind == value.KindInt))
}

// MaxCopied is the length up to which a slice is always copied element by element.
const MaxCopied = 64

// Content returns the elements of s as an array.
func (t *Thread) Content(s *value.Slice) value.Value {
	all := t.Peek(s.Array).Shared()
	n, offset := int(s.Length.N), int(s.Offset.N)
	switch {
	case s.Offset.Kind == value.KindInt && s.Length.Kind == value.KindInt && (n <= MaxCopied || offset >= 0 && n <= all.Parts()-offset):
		elems := make([]value.Value, max(n, 0))
		for i := range elems {
			elems[i] = all.Part(offset + i).Shared()
		}
		t.Steps += n / 4
		return value.Array(elems...)
	case s.Offset.IsZero():
		return all
	}
	return value.UniformArray(value.Vary(t.AnyElement(all), s.Offset))
}

// Fill stores the array content in all of s.
func (t *Thread) Fill(s *value.Slice, content value.Value) {
	n := int(s.Length.N)
	switch {
	case s.Whole() && t.sweep == nil:
		t.set(s.Array.Obj, content.Shared())
	case s.Offset.Kind == value.KindInt && s.Length.Kind == value.KindInt && (n <= MaxCopied || n <= content.Parts()):
		for i := range n {
			t.Poke(s.At(value.Int(int64(i))), content.Part(i))
		}
		t.Steps += n
	default:
		v := t.AnyElement(content)
		if v.Why == nil && t.AnyElement(t.Peek(s.Array)).Why != nil {
			// Uniform elements now lie among others, and replay can't tell which is which.
			v = value.Derive(value.SaltBlur, v).With(value.Murky)
		}
		t.Poke(s.At(value.Derive(value.SaltPart, s.Length)), v)
	}
}

// Elements returns the elements of the slice v, if replay keeps them apart.
func (t *Thread) Elements(v value.Value) ([]value.Value, bool) {
	s := t.Slice(v.Unboxed())
	all := t.Content(s)
	if s.Length.Kind != value.KindInt || int(s.Length.N) > all.Parts() {
		return nil, false
	}
	return slices.Clone(all.PartList()[:s.Length.N]), true
}

// loadAs is Load for a value of a known sort. A number in a list that a loop goes through is data,
// and no setting, unless the list is as short as the extents of a grid.
func (t *Thread) loadAs(p value.Value, num code.Num) value.Value {
	v := t.Load(p)
	if r, ok := p.P.(*value.Ref); ok && v.Is(value.Input) && v.Why == nil && num != code.String {
		for ; r != nil; r = r.Parent {
			if r.Via != nil && (r.Via.Length.Kind != value.KindInt || r.Via.Length.N > 3 || r.Via.Length.Is(value.Settings)) && t.Frame.loop() != nil {
				v.Marks &^= value.Input
			}
		}
	}
	return v
}

// shownBy returns an array in which an unknown index of the slice s can find no more than s shows of all.
func (t *Thread) shownBy(s *value.Slice, all value.Value) value.Value {
	from, n := s.Offset.N, s.Length.N
	if s.Offset.Kind != value.KindInt || s.Length.Kind != value.KindInt || from < 0 || n < 1 || from+n > int64(all.Parts()) || isTable(all) {
		return all
	}
	return value.UniformArray(t.anyOf(all.Shared().P.(*value.Aggregate), int(from), int(n)).Because(all.Why))
}
