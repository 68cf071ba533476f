package replay

import (
	"slices"

	"github.com/mpivet/mpivet/analyzers/internal/calls"
	"github.com/mpivet/mpivet/internal/grid"
)

// A Cart is an object with the runtime's fields: the communicator, the dimensions, and which are periodic.
type cart struct {
	dims     []int
	periodic []bool
	rank     int
}

// integers returns the elements of a slice of numbers or bools, if all are known.
func (t *thread) integers(v value) ([]int, bool) {
	elems, ok := t.elements(v)
	var ints []int
	for _, e := range elems {
		e = t.number(e)
		ints, ok = append(ints, int(e.n)), ok && e.kind == kInt
	}
	return ints, ok
}

func (t *thread) intSlice(ints []int, why *origin) value {
	var elems []value
	for _, n := range ints {
		elems = append(elems, integer(int64(n)).with(fromRank).because(why))
	}
	n := integer(int64(len(ints)))
	return t.newSlice(mix(t.frame.moment(), array(elems...).hash()), array(elems...), n, n).value()
}

func (t *thread) cart(v value) (c cart, known bool) {
	fields := t.peek(t.pointer(v))
	cm, ok := fields.part(0).p.(*comm)
	dims, dimsKnown := t.integers(fields.part(1))
	wraps, wrapsKnown := t.integers(fields.part(2))
	if !ok || cm.opaque() || !dimsKnown || !wrapsKnown || !grid.Fits(len(cm.members), dims) {
		return c, false
	}
	c = cart{dims, make([]bool, len(dims)), cm.index}
	for i, w := range wraps[:min(len(wraps), len(dims))] {
		c.periodic[i] = w != 0
	}
	return c, true
}

func (c cart) rankAt(coords []int) int {
	return grid.RankAt(c.dims, c.periodic, coords, calls.ProcNull)
}

// newGrid is Cart, which is a Dup, and Sub, which is a Split.
func (t *thread) newGrid(c *invocation) value {
	plain, call := *c, *c.call
	plain.target = &target{name: c.name, call: &call}
	call.OnGrid = false
	var dims, periodic value
	if call.Kind == calls.Dup {
		dims, periodic = t.append(value{}, c.args[1]), t.append(value{}, c.args[2])
	} else {
		var color value
		color, dims, periodic = t.subGrid(c)
		call.Args[calls.Color], plain.args = 1, []value{t.peek(t.pointer(c.args[0])).part(0), color}
	}
	fields := tuple(t.runtimeCall(&plain).part(0), dims, periodic)
	return c.first(t.newObject(t.frame.moment(), fields).self.value())
}

func (t *thread) subGrid(c *invocation) (color, dims, periodic value) {
	g, known := t.cart(c.args[0])
	keep, keepKnown := t.integers(c.args[1])
	if !known || !keepKnown || len(keep) != len(g.dims) {
		return t.murkyValue().with(natural), t.murkyValue(), t.murkyValue()
	}
	var kept, wraps []int
	corner := grid.Coords(g.dims, g.rank)
	for i := range keep {
		if keep[i] != 0 {
			kept, wraps, corner[i] = append(kept, g.dims[i]), append(wraps, int(boolean(g.periodic[i]).n)), 0
		}
	}
	return integer(int64(g.rankAt(corner))), t.intSlice(kept, nil), t.intSlice(wraps, nil)
}

// gridCall is Dims, and the methods of Cart that only compute.
func (t *thread) gridCall(c *invocation) value {
	switch c.short {
	case "Dims":
		size := t.number(c.args[0])
		dims, known := t.integers(c.args[1])
		if !known || size.kind != kInt || size.n < 1 || size.n > maxElems {
			return t.murkyResults(c)
		}
		if dims, ok := grid.Fill(int(size.n), dims); ok {
			return c.first(t.intSlice(dims, size.why))
		}
		return tuple(value{}, t.newError())
	case "Cart.Dims":
		return t.append(value{}, t.peek(t.pointer(c.args[0])).part(1))
	case "Cart.Periodic":
		return t.append(value{}, t.peek(t.pointer(c.args[0])).part(2))
	}
	g, known := t.cart(c.args[0])
	why := &origin{what: "this rank's place in the grid", at: t.here()}
	rank := func(coords []int) value { return integer(int64(g.rankAt(coords))).with(fromRank).because(why) }
	switch {
	case !known:
	case c.short == "Cart.Coords":
		return t.intSlice(grid.Coords(g.dims, g.rank), why)
	case c.short == "Cart.CoordsOf":
		if r := t.number(c.args[1]); r.kind == kInt {
			return c.first(t.intSlice(grid.Coords(g.dims, int(r.n)), r.why))
		}
	case c.short == "Cart.RankAt":
		if coords, ok := t.integers(c.args[1]); ok && len(coords) == len(g.dims) {
			return c.first(rank(coords))
		}
	default: // Shift
		if dim, by := t.number(c.args[1]), t.number(c.args[2]); dim.kind == kInt && by.kind == kInt && uint64(dim.n) < uint64(len(g.dims)) {
			from := grid.Coords(g.dims, g.rank)
			to := slices.Clone(from)
			from[dim.n] -= int(by.n)
			to[dim.n] += int(by.n)
			return tuple(rank(from), rank(to))
		}
	}
	return t.murkyResults(c)
}
