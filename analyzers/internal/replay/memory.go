package replay

import (
	"go/token"
	"slices"
)

// An object is one allocation on one rank.
type object struct {
	self      ref
	id        uint64
	val       value
	length    value // of the array under a slice
	serial    int
	epoch     int // in which val was last journaled
	source    source
	sliced    bool       // it is the array behind an unknown slice
	unordered *origin    // set while its elements are in the order of a map
	flights   []*request // that lend some of it to the runtime
	freed     *event
	filledBy  *request // the last receive into it
}

// source says how an object came to be.
type source uint8

const (
	made      source = iota // by the program
	allocated               // by mpi.Alloc
	assumed                 // behind an unknown pointer
	merged                  // to stand for several arrays
)

// A ref is the address of an object, or of a field or element inside one.
type ref struct {
	obj    *object
	parent *ref
	index  value
	isElem bool
	via    *slice // the slice that was indexed, if any
}

// A slice is a window on an array.
type slice struct {
	array                    *ref
	offset, length, capacity value
}

func (r *ref) hash() uint64 {
	if r.parent == nil {
		return r.obj.id
	}
	return mix(r.parent.hash(), r.index.hash())
}

func (r *ref) value() value { return value{kind: kRef, p: r} }

func (r *ref) field(i int) *ref { return &ref{obj: r.obj, parent: r, index: integer(int64(i))} }

func (s *slice) value() value { return value{kind: kSlice, p: s} }

func (s *slice) at(i value) *ref {
	return &ref{obj: s.array.obj, parent: s.array, index: add(s.offset, i), isElem: true, via: s}
}

// whole reports whether s shows all of its object.
func (s *slice) whole() bool {
	return s.array.parent == nil && s.offset.isZero() && same(s.length, s.array.obj.length)
}

// A heap is the memory of one rank, with a journal by which writes can be taken back.
type heap struct {
	epoch   int
	serial  int
	journal []write
	assumed map[uint64]*object
	globals map[string]*object
}

type write struct {
	obj *object
	old value
}

// A checkpoint is a moment to which a heap can return.
type checkpoint struct{ writes, serial int }

func (h *heap) checkpoint() checkpoint {
	h.epoch++
	return checkpoint{len(h.journal), h.serial}
}

func (h *heap) rollBack(to checkpoint) {
	for _, w := range slices.Backward(h.journal[to.writes:]) {
		w.obj.val = w.old
	}
	h.journal = h.journal[:to.writes]
	h.epoch++
}

// since returns each object written since the checkpoint, with the value that it had then.
func (h *heap) since(c checkpoint) []write {
	var writes []write
	h.epoch++
	for _, w := range h.journal[c.writes:] {
		if w.obj.epoch != h.epoch {
			w.obj.epoch = h.epoch
			writes = append(writes, w)
		}
	}
	h.epoch++
	return writes
}

func (h *heap) set(o *object, v value) {
	if o.epoch != h.epoch {
		o.epoch = h.epoch
		h.journal = append(h.journal, write{o, o.val})
	}
	o.val = v
}

func (h *heap) newObject(id uint64, v value) *object {
	h.serial++
	o := &object{id: id, val: v, serial: h.serial, epoch: h.epoch}
	o.self.obj = o
	return o
}

func (h *heap) newSlice(id uint64, content, length, capacity value) *slice {
	o := h.newObject(id, content)
	o.length = capacity
	return &slice{array: &o.self, length: length, capacity: capacity}
}

// behind returns the object that an unknown pointer, slice or map leads to.
func (h *heap) behind(v value) *object {
	o := h.assumed[v.hash()]
	if o == nil {
		o = h.newObject(v.hash(), derive(saltPointee, v).with(v.marks&input))
		o.length = derive(saltLen, v).with(natural | v.marks&input)
		o.source, o.serial, o.epoch = assumed, 0, 0 // it was there all along
		h.assumed[o.id] = o
	}
	return o
}

// pointer returns the address in v. A nil pointer ends the path, and gives a scratch address.
func (t *thread) pointer(v value) *ref {
	if r, ok := v.p.(*ref); ok {
		return r
	}
	switch v = t.settle(v); {
	case v.kind == kRef:
		return v.p.(*ref)
	case v.kind == kInt:
		t.die()
	}
	return &t.behind(v).self
}

// slice returns the slice in v. The bytes of a string count as one.
func (t *thread) slice(v value) *slice {
	if s, ok := v.p.(*slice); ok {
		return s
	}
	switch v = t.settle(v); v.kind {
	case kSlice:
		return v.p.(*slice)
	case kInt, kString:
		n := integer(int64(len(v.text())))
		return t.newSlice(v.hash(), v, n, n)
	}
	o := t.behind(v)
	o.sliced = true
	return &slice{array: &o.self, length: o.length, capacity: derive(saltCap, v).with(natural)}
}

// peek returns what r holds, without the checks of an access by the program.
func (t *thread) peek(r *ref) value {
	if r.parent == nil {
		return r.obj.val
	}
	return t.element(t.peek(r.parent), r.index)
}

func (t *thread) element(v, index value) value {
	if index.expr(token.IF) != nil && anyPart(v, value.refers) {
		index = t.settle(index)
	}
	if index.kind == kUnknown && !index.is(summary) && isTable(v) {
		for i := range v.parts() {
			if t.decide(equal(index, integer(int64(i))), question{prefer: i == v.parts()-1, sort: numSorts * uint64(i)}) {
				return v.part(i).because(index.why)
			}
		}
	}
	if index.kind == kInt {
		return v.part(int(index.n))
	}
	return vary(t.anyElement(v), index)
}

// anyElement returns a value that stands for all elements of the array v.
func (t *thread) anyElement(v value) value {
	all := v.rest()
	if v.kind == kString {
		return derive(saltPart, v)
	}
	for i := range v.parts() {
		all = t.blur(all, v.part(i), value{})
	}
	t.steps += v.parts()
	return all
}

// poke stores v at r, without the checks of an access by the program.
func (t *thread) poke(r *ref, v value) {
	var buf [6]*ref
	path := buf[:0]
	for step := r; step.parent != nil; step = step.parent {
		path = append(path, step)
	}
	t.set(r.obj, r.obj.val) // journal it before it changes in place
	r.obj.val = t.replaced(r.obj.val, path, v.shared())
}

// replaced returns old with v at the path, whose last step is the outermost.
func (t *thread) replaced(old value, path []*ref, v value) value {
	if len(path) == 0 {
		return v
	}
	step, inner := path[len(path)-1], path[:len(path)-1]
	if step.index.kind != kInt {
		all := t.anyElement(old).shared()
		return uniformArray(t.blur(all, t.replaced(all, inner, v), step.index))
	}
	i := int(step.index.n)
	a := old.owned(t.epoch, step.isElem)
	whole := value{kind: kAggregate, p: a}
	if i < 0 || step.isElem && i >= maxElems {
		a.rest = t.blur(a.rest, t.replaced(a.rest.shared(), inner, v), step.index)
		return whole
	}
	if a != old.p {
		t.steps += len(a.elems) / 8
	}
	for len(a.elems) <= i {
		a.elems = append(a.elems, whole.part(len(a.elems)).shared())
	}
	a.elems[i] = t.replaced(a.elems[i], inner, v)
	return whole
}

// load reads through the pointer p as the program does.
func (t *thread) load(p value) value {
	r := t.pointer(p)
	t.access(region{at: r}, reading)
	v := t.peek(r).shared().because(p.why)
	if o := r.obj.unordered; o != nil && t.frame.loop() != nil {
		v = v.because(&origin{what: o.what, at: o.at, order: t.frame.loop()})
	}
	return v
}

// store writes through the pointer p as the program does.
func (t *thread) store(p, v value) {
	r := t.pointer(p)
	t.access(region{at: r}, writing)
	r.obj.unordered = nil
	// A list is being filled in the order of a map, rather than updated by key or added to.
	if r.isElem && v.why.ordering() && !p.why.ordering() && !t.peek(r).why.ordering() {
		r.obj.unordered = v.why
	}
	if v.kind == kFloat || r.isElem && v.kind == kInt {
		// Data that only some ranks set must keep an origin when a loop over it is summarized.
		v = v.because(t.frame.onlySomeRanks())
	}
	t.poke(r, v)
}

// maxCopied is the length up to which a slice is always copied element by element.
const maxCopied = 64

// content returns the elements of s as an array.
func (t *thread) content(s *slice) value {
	all := t.peek(s.array).shared()
	n, offset := int(s.length.n), int(s.offset.n)
	switch {
	case s.offset.kind == kInt && s.length.kind == kInt && (n <= maxCopied || offset+n <= all.parts()):
		elems := make([]value, max(n, 0))
		for i := range elems {
			elems[i] = all.part(offset + i).shared()
		}
		t.steps += n / 4
		return array(elems...)
	case s.offset.isZero():
		return all
	}
	return uniformArray(vary(t.anyElement(all), s.offset))
}

// fill stores the array content in all of s.
func (t *thread) fill(s *slice, content value) {
	n := int(s.length.n)
	switch {
	case s.whole():
		t.set(s.array.obj, content.shared())
	case s.offset.kind == kInt && s.length.kind == kInt && (n <= maxCopied || n <= content.parts()):
		for i := range n {
			t.poke(s.at(integer(int64(i))), content.part(i))
		}
		t.steps += n
	default:
		v := t.anyElement(content)
		if v.why == nil && t.anyElement(t.peek(s.array)).why != nil {
			// Uniform elements now lie among others, and replay can't tell which is which.
			v = derive(saltBlur, v).with(murky)
		}
		t.poke(s.at(derive(saltPart, s.length)), v)
	}
}

// window returns the part of s from one index up to another.
func (s *slice) window(from, to value) *slice {
	return &slice{array: s.array, offset: add(s.offset, from), length: sub(to, from), capacity: sub(s.capacity, from)}
}
