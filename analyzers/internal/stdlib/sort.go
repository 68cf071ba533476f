package stdlib

import (
	"go/token"
	"slices"

	"github.com/mpivet/mpivet/analyzers/internal/code"
	"github.com/mpivet/mpivet/analyzers/internal/interp"
	"github.com/mpivet/mpivet/analyzers/internal/memory"
	"github.com/mpivet/mpivet/analyzers/internal/value"
)

// sortModel covers sorting, which ends a list's dependence on the order of a map.
func sortModel(name string) interp.Model {
	switch name {
	case "slices.Sort", "sort.Ints", "sort.Strings", "sort.Float64s":
		return func(t *interp.Thread, c *interp.Invocation) value.Value { return sortSlice(t, c.Args[0], ascending) }
	case "slices.SortFunc", "slices.SortStableFunc":
		return func(t *interp.Thread, c *interp.Invocation) value.Value {
			return sortSlice(t, c.Args[0], byFunc(t, c.Args[1]))
		}
	case "sort.Slice", "sort.SliceStable":
		return func(t *interp.Thread, c *interp.Invocation) value.Value {
			return sortSlice(t, c.Args[0].Unboxed(), func(_ []value.Value, i, j int) value.Value {
				return t.Callback(c.Args[1], string(code.ResultBool), value.Int(int64(i)), value.Int(int64(j)))
			})
		}
	case "sort.Reverse":
		return func(t *interp.Thread, c *interp.Invocation) value.Value { return c.Args[0] }
	case "sort.Sort", "sort.Stable":
		return func(t *interp.Thread, c *interp.Invocation) value.Value {
			if v := c.Args[0].Unboxed(); v.Kind == value.KindSlice {
				return sortSlice(t, v, nil)
			}
			return t.CallOpaque(c, c.Args, value.SaltPart)
		}
	case "cmp.Compare", "strings.Compare":
		return func(t *interp.Thread, c *interp.Invocation) value.Value {
			return value.Sub(ascending(c.Args, 1, 0), ascending(c.Args, 0, 1))
		}
	}
	return nil
}

// An order says whether one element goes before another.
type order func(elems []value.Value, i, j int) value.Value

func ascending(elems []value.Value, i, j int) value.Value {
	return value.Binary(token.LSS, code.Other, elems[i], elems[j])
}

func byFunc(t *interp.Thread, compare value.Value) order {
	return func(elems []value.Value, i, j int) value.Value {
		return value.Less(t.Callback(compare, string(code.ResultScalar), elems[i], elems[j]), value.Value{})
	}
}

// sortSlice puts a slice in order. If it can't tell the order, each field of an element
// comes to stand for that field of all, so that uniform fields stay uniform. The order may be nil.
func sortSlice(t *interp.Thread, list value.Value, first order) value.Value {
	s := t.Slice(list)
	t.Access(value.Region{Span: s}, interp.Writing)
	s.Array.Obj.Unordered = nil
	elems, known := t.Elements(list)
	known = known && len(elems) <= memory.MaxCopied && (first != nil || len(elems) < 2)
	indices := make([]int, len(elems))
	for i := range indices {
		indices[i] = i
	}
	slices.SortStableFunc(indices, func(i, j int) int {
		if !known {
			return 0
		}
		v := first(elems, i, j)
		known = v.Kind == value.KindInt && t.Halt == interp.Running
		return 1 - 2*int(v.N)
	})
	switch {
	case known:
		sorted := make([]value.Value, len(elems))
		for i, from := range indices {
			sorted[i] = elems[from]
		}
		t.Fill(s, value.Array(sorted...))
	case !t.HoldsRefs(s):
		t.Fill(s, value.UniformArray(t.AnyElement(t.Content(s))))
	case first != nil: // it goes by data, which may be in order already
	default:
		t.Loosen("replay does not know the order of a sorted list, which may hold peers or requests")
	}
	return value.Value{}
}
