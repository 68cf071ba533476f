package replay

import (
	"slices"

	"github.com/mpivet/mpivet/analyzers/internal/code"
)

// A map is a ref to an object that holds zero while it is empty, an aggregate
// with keys while all keys are known, and otherwise an unknown.

const maxEntries = 64

func entries(m value) *aggregate {
	if a, ok := m.p.(*aggregate); ok {
		return a
	}
	return &aggregate{}
}

func mapLength(m value) value {
	if m.kind == kUnknown {
		return derive(saltLen, m).with(natural)
	}
	return integer(int64(m.parts()))
}

// mapOf returns what the map v holds.
func (t *thread) mapOf(v value) value {
	if v = t.settle(v); v.isZero() {
		return v
	}
	return t.settle(t.pointer(v).obj.val)
}

// find returns the index of key among a's keys, or -1. It is not sure if the key may equal another.
func find(a *aggregate, key value) (index int, sure bool) {
	sure = true
	for i, k := range a.keys {
		eq := equal(k, key)
		if eq.kind == kInt && eq.n != 0 {
			return i, true
		}
		sure = sure && eq.kind == kInt
	}
	return -1, sure
}

func (t *thread) lookup(m, key value) (v, ok value) {
	held := t.mapOf(m)
	a := entries(held)
	t.steps += len(a.keys) / 4
	if key.arms() > 1 && anyPart(held, value.refers) {
		key = t.settle(key)
	}
	i, sure := find(a, key)
	if !sure && isTable(held) && !key.is(summary) {
		last := a.keys[len(a.keys)-1]
		i, sure = slices.IndexFunc(a.keys, func(k value) bool {
			return t.decide(equal(k, key), question{prefer: same(k, last), sort: k.hash()})
		}), true
	}
	switch {
	case i >= 0:
		return a.elems[i].because(key.why), boolean(true).because(key.why)
	case sure && held.kind != kUnknown:
		return value{why: key.why}, value{why: key.why}
	case held.kind == kUnknown:
		v = derive(saltPart, held, key)
	default:
		v = vary(t.anyElement(held), key)
	}
	return v, derive(saltFound, t.digest(0, a.keys...), key, mapLength(held))
}

// isTable reports whether v is a short array or map of functions or implementations,
// among which an unknown key is worth a guess.
func isTable(v value) bool {
	const maxCases = 16
	elems := v.partList()
	return len(elems) > 1 && len(elems) <= maxCases &&
		anyPart(v, func(e value) bool {
			return e.kind == kFunc || e.kind == kIface && e.p.(*iface).typ.Kind != code.KindBasic
		})
}

func (t *thread) update(m, key, v value) {
	o := t.pointer(m).obj
	held := t.mapOf(m)
	a := entries(held)
	t.steps += len(a.keys) / 2
	i, sure := find(a, key)
	if held.kind == kUnknown || !sure || i < 0 && len(a.keys) == maxEntries {
		t.set(o, t.summarize(held, v, key))
		return
	}
	next := &aggregate{keys: a.keys, elems: slices.Clone(a.elems)}
	if i < 0 {
		next.keys, next.elems = append(slices.Clip(a.keys), key), append(next.elems, v)
	} else {
		next.elems[i] = v
	}
	t.set(o, value{kind: kAggregate, p: next})
}

func (t *thread) delete(m, key value) {
	held := t.mapOf(m)
	a := entries(held)
	switch i, sure := find(a, key); {
	case held.kind == kUnknown || !sure:
		t.set(t.pointer(m).obj, t.summarize(held, value{}, key))
	case i >= 0:
		next := &aggregate{keys: slices.Delete(slices.Clone(a.keys), i, i+1), elems: slices.Delete(slices.Clone(a.elems), i, i+1)}
		t.set(t.pointer(m).obj, value{kind: kAggregate, p: next})
	}
}

// An iterator is an object, so that its position is taken back with a speculation.
// It holds the map or string, and the position.
func (t *thread) startRange(in *code.Instr, x value) value {
	held := derive(saltPart, x)
	if in.Num != code.String {
		held = t.mapOf(x).shared()
	}
	return t.newObject(t.frame.moment(), tuple(held, value{}, boolean(in.Num != code.String))).self.value()
}

// next goes through a map in the order of insertion, and marks what it gives as
// depending on an order that ranks do not share.
func (t *thread) next(iterator value) value {
	r := t.pointer(iterator)
	held, at, isMap := r.obj.val.part(0), r.obj.val.part(1), r.obj.val.part(2)
	t.poke(r.field(1), add(at, integer(1)))
	more := less(at, mapLength(held))
	key, v := entryAt(held, at)
	if isMap.isZero() || t.declaredUniform() {
		return tuple(more, key, v)
	}
	order := t.mapOrder()
	return tuple(more, key.because(order), v.because(order))
}

func entryAt(m, at value) (key, v value) {
	if a := entries(m); at.kind == kInt && int(at.n) < len(a.keys) {
		return a.keys[at.n], a.elems[at.n]
	}
	return derive(saltFound, m, at), derive(saltPart, m, at)
}

func (t *thread) mapOrder() *origin {
	return &origin{what: "the order of a map, which differs between ranks", at: t.here(), order: t.frame.loop()}
}
