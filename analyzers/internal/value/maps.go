package value

import (
	"go/token"
	"slices"
)

// A map is a ref to an object that holds zero while it is empty, an aggregate
// with keys while all keys are known, and otherwise an unknown.

// maxEntries is how many entries of a map are kept apart.
const maxEntries = 64

// MapLength returns the number of entries in what a map holds.
func MapLength(m Value) Value {
	if m.Kind == KindUnknown {
		return Derive(SaltLen, m).With(Natural)
	}
	return Int(int64(m.Parts()))
}

// HasEntries reports whether some case of what a map holds has known entries.
func HasEntries(held Value) bool {
	e := held.Expr(token.IF)
	return held.Kind == KindAggregate || e != nil && (HasEntries(e.Y) || HasEntries(e.Z))
}

// Find returns the index of key among a's keys, or -1. It is not sure if the key may equal another.
func (a *Aggregate) Find(key Value) (index int, sure bool) {
	sure = true
	for i, k := range a.Keys {
		eq := Equal(k, key)
		if eq.Kind == KindInt && eq.N != 0 {
			return i, true
		}
		sure = sure && eq.Kind == KindInt
	}
	return -1, sure
}

// EntryAt returns the entry that was added after as many others.
func EntryAt(m, at Value) (key, v Value) {
	if a := Entries(m); at.Kind == KindInt && int(at.N) < len(a.Keys) {
		return a.Keys[at.N], a.Elems[at.N]
	}
	input := m.Marks & Input
	return Derive(SaltFound, m, at).With(input), Derive(SaltPart, m, at).With(input)
}

// WithEntry returns what a map holds after an update, if replay can still keep its entries apart.
func WithEntry(held, key, v Value) (Value, bool) {
	a := Entries(held)
	i, sure := a.Find(key)
	if held.Kind == KindUnknown || !sure || i < 0 && len(a.Keys) == maxEntries {
		return Value{}, false
	}
	next := &Aggregate{Keys: a.Keys, Elems: slices.Clone(a.Elems)}
	if i < 0 {
		next.Keys, next.Elems = append(slices.Clip(a.Keys), key), append(next.Elems, v)
	} else {
		next.Elems[i] = v
	}
	return Value{Kind: KindAggregate, P: next}, true
}

// Without returns the entries of a map but one.
func (a *Aggregate) Without(i int) Value {
	return Value{Kind: KindAggregate, P: &Aggregate{Keys: slices.Delete(slices.Clone(a.Keys), i, i+1), Elems: slices.Delete(slices.Clone(a.Elems), i, i+1)}}
}
