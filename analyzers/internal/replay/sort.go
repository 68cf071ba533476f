package replay

import (
	"go/token"
	"slices"

	"github.com/mpivet/mpivet/analyzers/internal/code"
)

// sortModel covers sorting, which ends a list's dependence on the order of a map.
func sortModel(name string) model {
	switch name {
	case "slices.Sort", "sort.Ints", "sort.Strings", "sort.Float64s":
		return func(t *thread, c *invocation) value { return t.sort(c.args[0], ascending) }
	case "slices.SortFunc", "slices.SortStableFunc":
		return func(t *thread, c *invocation) value { return t.sort(c.args[0], t.byFunc(c.args[1])) }
	case "sort.Slice", "sort.SliceStable":
		return func(t *thread, c *invocation) value {
			return t.sort(c.args[0].unboxed(), func(_ []value, i, j int) value {
				return t.callback(c.args[1], string(code.ResultBool), integer(int64(i)), integer(int64(j)))
			})
		}
	case "sort.Reverse":
		return func(t *thread, c *invocation) value { return c.args[0] }
	case "sort.Sort", "sort.Stable":
		return func(t *thread, c *invocation) value {
			if v := c.args[0].unboxed(); v.kind == kSlice {
				return t.sort(v, func([]value, int, int) value { return unknown(saltPart) })
			}
			return t.callOpaque(c, c.args, saltPart)
		}
	case "cmp.Compare", "strings.Compare":
		return func(t *thread, c *invocation) value {
			return sub(ascending(c.args, 1, 0), ascending(c.args, 0, 1))
		}
	}
	return nil
}

// An order says whether one element goes before another.
type order func(elems []value, i, j int) value

func ascending(elems []value, i, j int) value {
	return binary(token.LSS, code.Other, elems[i], elems[j])
}

func (t *thread) byFunc(compare value) order {
	return func(elems []value, i, j int) value {
		return less(t.callback(compare, string(code.ResultScalar), elems[i], elems[j]), value{})
	}
}

// sort puts a slice in order. If it can't tell the order, each field of an element
// comes to stand for that field of all, so that uniform fields stay uniform.
func (t *thread) sort(list value, first order) value {
	s := t.slice(list)
	t.access(region{span: s}, writing)
	s.array.obj.unordered = nil
	elems, known := t.elements(list)
	known = known && len(elems) <= maxCopied
	indices := make([]int, len(elems))
	for i := range indices {
		indices[i] = i
	}
	slices.SortStableFunc(indices, func(i, j int) int {
		if !known {
			return 0
		}
		v := first(elems, i, j)
		known = v.kind == kInt && t.halt == running
		return 1 - 2*int(v.n)
	})
	switch {
	case known:
		sorted := make([]value, len(elems))
		for i, from := range indices {
			sorted[i] = elems[from]
		}
		t.fill(s, array(sorted...))
	case !t.holdsRefs(s):
		t.fill(s, uniformArray(t.anyElement(t.content(s))))
	default:
		t.loosen() // the order of peers or requests may matter
	}
	return value{}
}
