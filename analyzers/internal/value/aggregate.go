package value

import (
	"go/token"
	"slices"

	"github.com/mpivet/mpivet/analyzers/internal/ident"
)

// An Aggregate is a struct, a tuple, an array or the entries of a map.
// It is immutable, except to the one object that owns it in the current epoch.
type Aggregate struct {
	Elems   []Value
	Rest    Value // stands for each element beyond elems
	IsArray bool
	Keys    []Value // of a map, beside elems
	Epoch   int     // 0 once it is shared
	Any     *Blend  // the last that was made of it since
}

// A Blend is a value that stands for each of some elements.
type Blend struct {
	From, Count int
	Val         Value
}

// MaxElems is how many elements of an array or entries of a map are kept apart.
const MaxElems = 512

func (a *Aggregate) hash() uint64 {
	h := a.Rest.Hash()
	for i, v := range a.Elems {
		switch { // a sum, so that neither zeros nor the order of a map count
		case a.Keys != nil:
			h += ident.Mix(a.Keys[i].Hash(), v.Hash())
		case !v.IsZero() || !a.Rest.IsZero():
			h += ident.Mix(uint64(i), v.Hash())
		}
	}
	return h
}

// Parts returns how many of v's fields or elements are kept apart.
func (v Value) Parts() int {
	if a, ok := v.P.(*Aggregate); ok {
		return len(a.Elems)
	}
	return 0
}

// Part returns field or element i of v.
func (v Value) Part(i int) Value {
	switch p := v.P.(type) {
	case *Aggregate:
		if uint(i) < uint(len(p.Elems)) {
			return p.Elems[i].Because(v.Why)
		}
		if !p.IsArray {
			return p.Rest.Part(i)
		}
		return Vary(p.Rest, Int(int64(i))).Because(v.Why)
	case *Expr:
		if p.Op == token.IF {
			return Choice(p.X, p.Y.Part(i), p.Z.Part(i)).Because(v.Why)
		}
	case string:
		if uint(i) < uint(len(p)) {
			return Int(int64(p[i])).From(v)
		}
	}
	if v.Kind == KindInt {
		return Value{Why: v.Why}
	}
	return Derive(ident.Mix(SaltPart, uint64(i)), v).With(v.Marks & (Input | Summary))
}

// Rest returns what stands for the elements of an array that are not kept apart.
func (v Value) Rest() Value {
	if a, ok := v.P.(*Aggregate); ok {
		return a.Rest
	}
	return v
}

// Vary returns the element at an index, given what stands for all elements.
func Vary(rest, index Value) Value {
	switch {
	case rest.Kind == KindAggregate:
		return MapParts(rest, func(v Value) Value { return Vary(v, index) })
	case rest.Kind == KindSlice && index.Kind == KindUnknown && index.IsOwn():
		s := *rest.P.(*Slice)
		s.Row, rest.P = index.Hash(), &s
		return rest
	case rest.Kind == KindSlice && index.Kind == KindInt:
		if s := *rest.P.(*Slice); s.Length.Kind == KindUnknown && s.Length.Is(Summary) && s.Length.Why != nil { // as of buckets by owner
			s.Length = s.Length.Part(int(index.N)).With(Natural)
			rest.P = &s
		}
		return rest
	case rest.Kind != KindUnknown:
		return rest
	case index.Kind == KindInt:
		return rest.Part(int(index.N)).From(index)
	}
	return Derive(SaltPart, rest, index.AsChooser()).With(rest.Marks&(Input|Summary)).Outweighed(rest, rest)
}

// MapParts applies f to all that is not an aggregate in v.
func MapParts(v Value, f func(Value) Value) Value {
	a, ok := v.P.(*Aggregate)
	if !ok {
		return f(v)
	}
	b := &Aggregate{Elems: make([]Value, len(a.Elems)), Rest: a.Rest, IsArray: a.IsArray, Keys: a.Keys}
	for i, e := range a.Elems {
		b.Elems[i] = MapParts(e, f)
	}
	if a.IsArray || !a.Rest.IsZero() {
		b.Rest = MapParts(a.Rest, f)
	}
	return Value{Kind: KindAggregate, P: b}
}

// AnyPart reports whether f holds for something in v that is not an aggregate.
func AnyPart(v Value, f func(Value) bool) bool {
	a, ok := v.P.(*Aggregate)
	if !ok {
		return f(v)
	}
	return slices.ContainsFunc(a.Elems, func(e Value) bool { return AnyPart(e, f) }) || AnyPart(a.Rest, f)
}

// Shared returns v for a second holder, after which nobody changes it in place.
func (v Value) Shared() Value {
	if a, ok := v.P.(*Aggregate); ok {
		a.Epoch = 0
	}
	return v
}

// Owned returns v as an aggregate that may be changed in place during the epoch.
func (v Value) Owned(epoch int, isArray bool) *Aggregate {
	a, ok := v.P.(*Aggregate)
	switch {
	case !ok:
		return &Aggregate{Rest: v, IsArray: isArray, Epoch: epoch}
	case a.Epoch == epoch:
		return a
	}
	for _, e := range a.Elems {
		e.Shared()
	}
	return &Aggregate{Elems: slices.Clone(a.Elems), Rest: a.Rest.Shared(), IsArray: isArray, Keys: a.Keys, Epoch: epoch}
}

// UniformArray returns an array for whose every element v stands.
func UniformArray(v Value) Value {
	return Value{Kind: KindAggregate, P: &Aggregate{Rest: v.Shared(), IsArray: true}}
}

func (v Value) PartList() []Value { return Entries(v).Elems }

func Entries(m Value) *Aggregate {
	if a, ok := m.P.(*Aggregate); ok {
		return a
	}
	return &Aggregate{}
}
