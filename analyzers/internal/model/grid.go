package model

import (
	"slices"

	"github.com/mpivet/mpivet/analyzers/internal/calls"
	"github.com/mpivet/mpivet/analyzers/internal/ident"
	"github.com/mpivet/mpivet/analyzers/internal/interp"
	"github.com/mpivet/mpivet/analyzers/internal/value"
	"github.com/mpivet/mpivet/internal/grid"
)

// A Cart is an object with the runtime's fields: the communicator, the dimensions, and which are periodic.
type cart struct {
	dims     []int
	periodic []bool
	rank     int
}

// integers returns the elements of a slice of numbers, if all are known.
func (t Thread) integers(v value.Value) ([]int, bool) {
	elems, ok := t.Elements(v)
	var ints []int
	for _, e := range elems {
		e = t.Number(e)
		ints, ok = append(ints, int(e.N)), ok && e.Kind == value.KindInt
	}
	return ints, ok
}

// bools is integers for a slice of bools. It guesses those that all ranks share.
func (t Thread) bools(v value.Value) ([]int, bool) {
	elems, ok := t.Elements(v)
	var bits []int
	for _, e := range elems {
		if ok = ok && (e.Kind == value.KindInt || e.Why == nil && !e.Is(value.Murky)); ok {
			bits = append(bits, int(value.Bool(t.Decide(e, interp.Question{Prefer: !t.Bare})).N))
		}
	}
	return bits, ok
}

func (t Thread) intSlice(ints []int, why *value.Origin) value.Value {
	var elems []value.Value
	for _, n := range ints {
		elems = append(elems, value.Int(int64(n)).With(value.FromRank).Because(why))
	}
	n := value.Int(int64(len(ints)))
	return t.NewSlice(ident.Mix(t.Frame.Moment(), value.Array(elems...).Hash()), value.Array(elems...), n, n).Value()
}

func (t Thread) cart(v value.Value) (c cart, known bool) {
	fields := t.Peek(t.Pointer(v))
	cm, ok := fields.Part(0).P.(*Comm)
	dims, dimsKnown := t.integers(fields.Part(1))
	wraps, wrapsKnown := t.bools(fields.Part(2))
	if !ok || cm.opaque() || !dimsKnown || !wrapsKnown || !grid.Fits(len(cm.Members), dims) {
		return c, false
	}
	c = cart{dims, make([]bool, len(dims)), cm.Index}
	for i, w := range wraps[:min(len(wraps), len(dims))] {
		c.periodic[i] = w != 0
	}
	return c, true
}

func (c cart) rankAt(coords []int) int {
	return grid.RankAt(c.dims, c.periodic, coords, calls.ProcNull)
}

// newGrid is Cart, which is a Dup, and Sub, which is a Split.
func (t Thread) newGrid(c *RuntimeCall) value.Value {
	plain, call := *c.Invocation, *c.Call
	call.OnGrid = false
	var dims, periodic value.Value
	if call.Kind == calls.Dup {
		if t.checkGrid(c); t.Halt != interp.Running {
			return value.Value{}
		}
		dims, periodic = t.Append(value.Value{}, c.Args[1]), t.Append(value.Value{}, c.Args[2])
	} else {
		var color value.Value
		color, dims, periodic = t.subGrid(c)
		call.Args[calls.Color], plain.Args = 1, []value.Value{t.Peek(t.Pointer(c.Args[0])).Part(0), color}
	}
	fields := value.Tuple(t.runtimeCall(&RuntimeCall{&plain, &call}).Part(0), dims, periodic)
	return c.First(t.NewObject(t.Frame.Moment(), fields).Self.Value())
}

func (t Thread) subGrid(c *RuntimeCall) (color, dims, periodic value.Value) {
	g, known := t.cart(c.Args[0])
	keep, keepKnown := t.bools(c.Args[1])
	if !known || !keepKnown || len(keep) != len(g.dims) {
		return t.MurkyValue().With(value.Natural), t.MurkyValue(), t.MurkyValue()
	}
	var kept, wraps []int
	corner := grid.Coords(g.dims, g.rank)
	for i := range keep {
		if keep[i] != 0 {
			kept, wraps, corner[i] = append(kept, g.dims[i]), append(wraps, int(value.Bool(g.periodic[i]).N)), 0
		}
	}
	return value.Int(int64(g.rankAt(corner))), t.intSlice(kept, nil), t.intSlice(wraps, nil)
}

// gridCall is Dims, and the methods of Cart that only compute.
func (t Thread) gridCall(c *RuntimeCall) value.Value {
	if c.Short != "Dims" && t.Settle(c.Args[0]).IsZero() {
		t.comm(c) // refuses it
		return value.Value{}
	}
	switch c.Short {
	case "Dims":
		size := t.Number(c.Args[0])
		dims, known := t.integers(c.Args[1])
		if !known || size.Kind != value.KindInt || size.N < 1 || size.N > value.MaxElems {
			return t.MurkyResults(c.Invocation)
		}
		if dims, ok := grid.Fill(int(size.N), dims); ok {
			return c.First(t.intSlice(dims, size.Why))
		}
		t.Complain(value.Derive(0, t.numbers(c.Args[1])...))
		return value.Tuple(value.Value{}, t.NewError())
	case "Cart.Dims":
		return t.Append(value.Value{}, t.Peek(t.Pointer(c.Args[0])).Part(1))
	case "Cart.Periodic":
		return t.Append(value.Value{}, t.Peek(t.Pointer(c.Args[0])).Part(2))
	}
	g, known := t.cart(c.Args[0])
	why := &value.Origin{What: "this rank's place in the grid", At: t.Here()}
	rank := func(coords []int) value.Value {
		return value.Int(int64(g.rankAt(coords))).With(value.FromRank).Because(why)
	}
	switch {
	case !known:
	case c.Short == "Cart.Coords":
		return t.intSlice(grid.Coords(g.dims, g.rank), why)
	case c.Short == "Cart.CoordsOf":
		if r := t.Number(c.Args[1]); r.Kind == value.KindInt {
			return c.First(t.intSlice(grid.Coords(g.dims, int(r.N)), r.Why))
		}
	case c.Short == "Cart.RankAt":
		if coords, ok := t.integers(c.Args[1]); ok && len(coords) == len(g.dims) {
			return c.First(rank(coords))
		}
	default: // Shift
		if dim, by := t.Number(c.Args[1]), t.Number(c.Args[2]); dim.Kind == value.KindInt && by.Kind == value.KindInt && uint64(dim.N) < uint64(len(g.dims)) {
			from := grid.Coords(g.dims, g.rank)
			to := slices.Clone(from)
			from[dim.N] -= int(by.N)
			to[dim.N] += int(by.N)
			return value.Tuple(rank(from), rank(to))
		}
	}
	return t.MurkyResults(c.Invocation)
}

// checkGrid refuses dimensions that do not make up the communicator, and ends the path.
func (t Thread) checkGrid(c *RuntimeCall) {
	dims, known := t.integers(c.Args[1])
	cm, ok := t.Settle(c.Args[0]).P.(*Comm)
	if !known || !ok || cm.opaque() || grid.Fits(len(cm.Members), dims) {
		return
	}
	elems := t.numbers(c.Args[1])
	// A grid that only doesn't suit this size is meant for another.
	if least := slices.Min(append(dims, 1)); least < 1 && !value.Derive(0, elems...).Is(value.FromSetting) {
		t.refuse(Refusal{Operation: &Operation{RuntimeCall: c, Comm: cm, At: t.Here()}, Reason: BadExtent, Got: int64(least)})
	}
	if !c.Expected() {
		size := int64(1)
		for _, n := range dims {
			size *= int64(n)
		}
		t.WantSize(size)
		t.Object(elems...)
	}
}
