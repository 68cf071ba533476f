package replay

import "slices"

// An aggregate is a struct, a tuple, an array or the entries of a map.
// It is immutable, except to the one object that owns it in the current epoch.
type aggregate struct {
	elems   []value
	rest    value // stands for each element beyond elems
	isArray bool
	keys    []value // of a map, beside elems
	epoch   int     // 0 once it is shared
}

// maxElems is how many elements of an array or entries of a map are kept apart.
const maxElems = 512

func (a *aggregate) hash() uint64 {
	h := a.rest.hash()
	for i, v := range a.elems {
		switch { // a sum, so that neither zeros nor the order of a map count
		case a.keys != nil:
			h += mix(a.keys[i].hash(), v.hash())
		case !v.isZero() || !a.rest.isZero():
			h += mix(uint64(i), v.hash())
		}
	}
	return h
}

// parts returns how many of v's fields or elements are kept apart.
func (v value) parts() int {
	if a, ok := v.p.(*aggregate); ok {
		return len(a.elems)
	}
	return 0
}

// part returns field or element i of v.
func (v value) part(i int) value {
	switch p := v.p.(type) {
	case *aggregate:
		if uint(i) < uint(len(p.elems)) {
			return p.elems[i].because(v.why)
		}
		if !p.isArray {
			return p.rest.part(i)
		}
		return vary(p.rest, integer(int64(i))).because(v.why)
	case string:
		if uint(i) < uint(len(p)) {
			return integer(int64(p[i])).from(v)
		}
	}
	if v.kind == kInt {
		return value{why: v.why}
	}
	return derive(mix(saltPart, uint64(i)), v).with(v.marks & (input | summary))
}

// rest returns what stands for the elements of an array that are not kept apart.
func (v value) rest() value {
	if a, ok := v.p.(*aggregate); ok {
		return a.rest
	}
	return v
}

// vary returns the element at an index, given what stands for all elements.
func vary(rest, index value) value {
	switch {
	case rest.kind == kAggregate:
		return mapParts(rest, func(v value) value { return vary(v, index) })
	case rest.kind != kUnknown:
		return rest
	case index.kind == kInt:
		return rest.part(int(index.n)).from(index)
	}
	return derive(saltPart, rest, index).with(rest.marks & (input | summary))
}

// mapParts applies f to all that is not an aggregate in v.
func mapParts(v value, f func(value) value) value {
	a, ok := v.p.(*aggregate)
	if !ok {
		return f(v)
	}
	b := &aggregate{elems: make([]value, len(a.elems)), rest: a.rest, isArray: a.isArray, keys: a.keys}
	for i, e := range a.elems {
		b.elems[i] = mapParts(e, f)
	}
	if a.isArray || !a.rest.isZero() {
		b.rest = mapParts(a.rest, f)
	}
	return value{kind: kAggregate, p: b}
}

// anyPart reports whether f holds for something in v that is not an aggregate.
func anyPart(v value, f func(value) bool) bool {
	a, ok := v.p.(*aggregate)
	if !ok {
		return f(v)
	}
	return slices.ContainsFunc(a.elems, func(e value) bool { return anyPart(e, f) }) || anyPart(a.rest, f)
}

// shared returns v for a second holder, after which nobody changes it in place.
func (v value) shared() value {
	if a, ok := v.p.(*aggregate); ok {
		a.epoch = 0
	}
	return v
}

// owned returns v as an aggregate that may be changed in place during the epoch.
func (v value) owned(epoch int, isArray bool) *aggregate {
	a, ok := v.p.(*aggregate)
	switch {
	case !ok:
		return &aggregate{rest: v, isArray: isArray, epoch: epoch}
	case a.epoch == epoch:
		return a
	}
	for _, e := range a.elems {
		e.shared()
	}
	return &aggregate{elems: slices.Clone(a.elems), rest: a.rest.shared(), isArray: isArray, keys: a.keys, epoch: epoch}
}

// uniformArray returns an array for whose every element v stands.
func uniformArray(v value) value {
	return value{kind: kAggregate, p: &aggregate{rest: v.shared(), isArray: true}}
}

func (v value) partList() []value { return entries(v).elems }
