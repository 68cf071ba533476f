package stdlib

import (
	"slices"
	"sort"

	"github.com/mpivet/mpivet/analyzers/internal/code"
	"github.com/mpivet/mpivet/analyzers/internal/interp"
	"github.com/mpivet/mpivet/analyzers/internal/value"
)

// searchModel covers the searches by which programs find the owner of an index.
func searchModel(name string) interp.Model {
	switch name {
	case "sort.Search":
		return func(t *interp.Thread, c *interp.Invocation) value.Value {
			n := t.Number(c.Args[0])
			at, known := bisect(n, func(i int) value.Value { return t.Callback(c.Args[1], string(code.ResultBool), value.Int(int64(i))) })
			if !known {
				return value.Derive(value.SaltFound, n, at).With(value.Natural)
			}
			return at
		}
	case "sort.SearchInts", "sort.SearchFloat64s", "slices.BinarySearch", "slices.BinarySearchFunc":
		return listed(binarySearch)
	case "slices.CompactFunc":
		return listed(compactFunc)
	case "slices.Compact":
		return compact
	case "slices.Equal":
		return listed(func(t *interp.Thread, c *interp.Invocation, elems []value.Value) value.Value {
			others, known := t.Elements(c.Args[1])
			if !known || !allConstant(elems) || !allConstant(others) {
				return callStandard(t, c)
			}
			return value.Bool(slices.EqualFunc(elems, others, value.Same)).From(t.Digest(0, c.Args...))
		})
	case "slices.Insert":
		return func(t *interp.Thread, c *interp.Invocation) value.Value {
			s := t.Slice(c.Args[0])
			head := t.Append(value.Value{}, s.Window(value.Value{}, c.Args[1]).Value())
			return t.Append(t.Append(head, c.Args[2]), s.Window(c.Args[1], s.Length).Value())
		}
	}
	return nil
}

// bisect returns the first index below n at which a test holds. If it can't tell, it returns what that depends on.
func bisect(n value.Value, holds func(i int) value.Value) (at value.Value, known bool) {
	if n.Kind != value.KindInt {
		return holds(0), false
	}
	from, known := n, true
	i := sort.Search(int(n.N), func(i int) bool {
		v := holds(i)
		from, known = value.Derive(value.SaltFound, from, v), known && v.Kind == value.KindInt
		return !v.IsZero()
	})
	if !known {
		return from, false
	}
	return value.Int(int64(i)).From(from), true
}

func binarySearch(t *interp.Thread, c *interp.Invocation, elems []value.Value) value.Value {
	order := func(i int) value.Value {
		if len(c.Args) == 3 {
			return t.Callback(c.Args[2], string(code.ResultScalar), elems[i], c.Args[1])
		}
		pair := []value.Value{elems[i], c.Args[1]}
		return value.Sub(ascending(pair, 1, 0), ascending(pair, 0, 1))
	}
	at, known := bisect(value.Int(int64(len(elems))), func(i int) value.Value { return value.Not(value.Less(order(i), value.Value{})) })
	if !known {
		return callStandard(t, c)
	}
	found := value.Bool(false).From(at)
	if int(at.N) < len(elems) {
		found = value.Equal(order(int(at.N)), value.Value{})
	}
	return c.Shape(func(_ byte, i int) value.Value { return [...]value.Value{at, found}[i] })
}

func compact(t *interp.Thread, c *interp.Invocation) value.Value {
	s := t.Slice(c.Args[0])
	elems, known := t.Elements(c.Args[0])
	switch {
	case t.HoldsRefs(s):
		return callStandard(t, c)
	case !known || !allConstant(elems):
		return thinOut(t, s, t.Digest(0, s.Value()))
	case len(elems) == 0:
		return c.Args[0]
	}
	return rewrite(t, c.Args[0], slices.CompactFunc(elems, value.Same))
}

func compactFunc(t *interp.Thread, c *interp.Invocation, elems []value.Value) value.Value {
	if len(elems) == 0 {
		return c.Args[0]
	}
	return filter(t, c.Args[0], elems, func(i int) value.Value {
		if i == 0 {
			return value.Bool(false)
		}
		return t.Callback(c.Args[1], string(code.ResultBool), elems[i], elems[i-1])
	})
}
