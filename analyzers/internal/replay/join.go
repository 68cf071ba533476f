package replay

import (
	"go/token"
	"slices"
)

// blur returns a value that stands for both a and b, where by picks between
// them in a way that replay no longer follows.
func (t *thread) blur(a, b, by value) value { return t.join(a, b, by, false) }

// join returns the value that is a if cond holds, and otherwise b. Unless exact,
// it keeps only that the result depends on all three.
func (t *thread) join(a, b, cond value, exact bool) value {
	switch {
	case a.kind == b.kind && a.n == b.n && a.p == b.p:
		return a
	case a.kind == kAggregate || b.kind == kAggregate:
		return t.joinParts(a, b, cond, exact)
	case same(a, b):
		return a
	}
	if e := cond.expr(token.LSS); e != nil && e.float && exact {
		switch { // if a < b { a = b }, in any of its spellings
		case same(e.x, a) && same(e.y, b):
			return extreme(a, b, false)
		case same(e.x, b) && same(e.y, a):
			return extreme(a, b, true)
		}
	} else if e := cond.expr(token.NOT); e != nil && e.x.expr(token.LSS) != nil && exact {
		return t.join(b, a, e.x, true)
	}
	exact = exact && a.arms()+b.arms() <= maxArms
	if (a.kind == kSlice || b.kind == kSlice) && a.arms()+b.arms() == 2 {
		// Lists of pointers stay apart: a merged one would lose what they point to.
		if x, y := t.slice(a), t.slice(b); !exact || !t.holdsRefs(x) && !t.holdsRefs(y) {
			return t.joinSlices(x, y, cond, exact).value()
		}
	}
	if exact && (a.kind != kFloat && b.kind != kFloat || a.isConstant() && b.isConstant()) {
		return choice(cond, a, b)
	}
	return t.summarize(a, b, cond)
}

func (t *thread) summarize(a, b, by value) value {
	if !a.is(summary) {
		t.generalized = true
	}
	v := derive(saltBlur, a, b, by).with(summary)
	if (a.refers() || a.is(nonNil)) && (b.refers() || b.is(nonNil)) {
		v.marks |= nonNil
	}
	for _, side := range [...]value{a, b} {
		if side.refers() || side.kind == kAggregate || side.arms() > 1 {
			v = v.from(t.loseTrack(side))
		}
	}
	return v
}

func (t *thread) holdsRefs(s *slice) bool { return anyPart(s.array.obj.val, value.refers) }

func (t *thread) joinParts(a, b, cond value, exact bool) value {
	x, _ := a.p.(*aggregate)
	y, _ := b.p.(*aggregate)
	out := &aggregate{isArray: x != nil && x.isArray || y != nil && y.isArray}
	if x != nil && x.keys != nil || y != nil && y.keys != nil {
		if x == nil || y == nil || !slices.EqualFunc(x.keys, y.keys, same) {
			return t.summarize(a, b, cond)
		}
		out.keys = x.keys
	}
	out.elems = make([]value, max(a.parts(), b.parts()))
	for i := range out.elems {
		out.elems[i] = t.join(a.part(i), b.part(i), cond, exact).shared()
	}
	out.rest = t.blur(a.rest(), b.rest(), cond).shared()
	t.steps += len(out.elems) / 2
	return value{kind: kAggregate, p: out}
}

func (t *thread) joinSlices(a, b *slice, cond value, exact bool) *slice {
	length := t.join(a.length, b.length, cond, exact).with(natural)
	if a.array.hash() == b.array.hash() {
		return &slice{a.array, t.join(a.offset, b.offset, cond, exact), length, t.blur(a.capacity, b.capacity, cond)}
	}
	if a.array.obj.source != merged {
		t.generalized = true
	}
	// Neither array need have been written on the other's path, so how the copy
	// differs from them says nothing about whether a loop has settled.
	settled := t.generalized
	content := t.content(a)
	switch {
	case a.length.isZero():
		content = t.content(b)
	case !b.length.isZero():
		content = t.blur(content, t.content(b), cond)
	}
	if length.kind != kInt && !exact {
		content = uniformArray(t.summarize(t.anyElement(content), length, cond))
	}
	t.generalized = settled
	s := t.newSlice(mix(a.array.hash(), b.array.hash()), content, length, length)
	s.array.obj.source = merged
	return s
}

// generalize makes everything written since the checkpoint stand for both what
// it held then and what it holds now.
func (t *thread) generalize(c checkpoint, blur func(old, now value) value) {
	for _, w := range t.since(c) {
		if w.obj.serial <= c.serial {
			t.set(w.obj, blur(w.old, w.obj.val))
		}
	}
}
