// Package view says which elements of a slice the runtime's Strided, Block and Indexed select.
package view

import (
	"fmt"
	"slices"

	"github.com/mpivet/mpivet/analyzers/internal/code"
	"github.com/mpivet/mpivet/analyzers/internal/interp"
	"github.com/mpivet/mpivet/analyzers/internal/memory"
	"github.com/mpivet/mpivet/analyzers/internal/value"
)

// A View is some elements of a slice.
type View struct {
	Name string // of the function that made it
	At   *code.Place
	// Fault says why it is no buffer, as the end of a sentence about it.
	Fault string

	data   *value.Slice
	Length value.Value
	Region value.Region // elements that it is sure to hold, if it has any
	order  []int64      // the index of each element, if they are known and few
}

func (v *View) Held() []value.Value { return []value.Value{v.data.Value()} }

func (*View) CallMethod(t *interp.Thread, _ string, c *interp.Invocation) value.Value {
	return t.MurkyResults(c)
}

// New returns a view of which no more is known than that it has some elements of the data, from somewhere on.
func New(name string, at *code.Place, data *value.Slice, somewhere, length value.Value) *View {
	return &View{Name: name, At: at, data: data, Length: length, Region: value.Region{Span: data.Window(somewhere, value.Add(somewhere, value.Int(1)))}}
}

// A repeat lays out count copies of a pattern of elements.
type repeat struct{ count, stride value.Value }

// maxRuns bounds the runs of a view that replay tells from the gaps between them.
const maxRuns = 1 << 10

// Strided makes v runs at equal distances, in a slice with that much room.
func (v *View) Strided(room, count, length, stride value.Value) {
	reach := value.Add(value.Mul(value.Sub(count, value.Int(1)), stride), length)
	switch v.Length = value.Mul(count, length); {
	case value.AllInts(count, length) && min(count.N, length.N) < 0:
		v.Fault = fmt.Sprintf("has %d runs of %d elements", count.N, length.N)
	case count.IsZero() || length.IsZero():
		v.Length = value.Value{}
	case value.AllInts(count, stride) && count.N > 1 && stride.N < 0:
		v.Fault = fmt.Sprintf("has the stride %d", stride.N)
	case value.AllInts(reach, room) && reach.N > room.N:
		v.Fault = fmt.Sprintf("reaches element %d of a slice of %d", reach.N-1, room.N)
	default:
		v.lay(value.Value{}, length, repeat{count, stride})
	}
}

// Block makes v a box within an array of a shape.
func (v *View) Block(room value.Value, shape, start, size []value.Value) {
	if len(shape) == 0 || len(start) != len(shape) || len(size) != len(shape) {
		v.Fault = fmt.Sprintf("has %d dimensions in shape, %d in start and %d in size", len(shape), len(start), len(size))
		return
	}
	var first value.Value
	var repeats []repeat
	stride, length := value.Int(1), value.Int(1)
	for d := len(shape) - 1; d >= 0; d-- {
		switch end := value.Add(start[d], size[d]); {
		case value.AllInts(shape[d], start[d], size[d]) && (min(start[d].N, size[d].N) < 0 || end.N > shape[d].N):
			v.Fault = fmt.Sprintf("has the start %d and the size %d in dimension %d, whose length is %d", start[d].N, size[d].N, d, shape[d].N)
		case value.Before(shape[d], end, 1):
			v.Fault = fmt.Sprintf("reaches past the end of dimension %d", d)
		}
		first, repeats = value.Add(first, value.Mul(start[d], stride)), append(repeats, repeat{size[d], stride})
		stride, length = value.Mul(stride, shape[d]), value.Mul(length, size[d])
	}
	if v.Fault == "" && value.AllInts(stride, room) && stride.N > room.N {
		v.Fault = fmt.Sprintf("has a shape of %d elements for a slice of %d", stride.N, room.N)
	}
	if v.Length = length; v.Fault == "" && !length.IsZero() {
		v.lay(first, repeats[0].count, repeats[1:]...)
	}
}

// Indexed makes v the elements at the indexes, if those are known.
func (v *View) Indexed(room value.Value, indexes []value.Value) {
	if !value.AllInts(indexes...) {
		return
	}
	var starts []int64
	for i, index := range indexes {
		if index.N < 0 || value.AllInts(room) && index.N >= room.N {
			v.Fault = fmt.Sprintf("has %d as indexes[%d], which is outside its slice", index.N, i)
			return
		}
		starts = append(starts, index.N)
	}
	if len(starts) > 0 {
		v.hold(value.Value{}, starts, 1)
	}
}

// lay makes the view a run that the repeats lay out, innermost first. Of those that replay does not know, it takes one copy.
func (v *View) lay(first, length value.Value, repeats ...repeat) {
	if first.Is(value.Murky | value.Summary) {
		return
	}
	if !value.AllInts(length) {
		v.Region.Span = v.data.Window(first, value.Add(first, length))
		return
	}
	starts := []int64{0}
	for _, r := range repeats {
		inner := starts
		for i := int64(1); value.AllInts(r.count, r.stride) && i < r.count.N && len(starts) < maxRuns; i++ {
			for _, start := range inner {
				starts = append(starts, start+i*r.stride.N)
			}
		}
	}
	v.hold(first, starts, length.N)
}

// hold makes the view runs that start at distances from the first element.
func (v *View) hold(first value.Value, starts []int64, length int64) {
	if value.AllInts(first) && value.Same(v.Length, value.Int(int64(len(starts))*length)) && v.Length.N <= memory.MaxCopied {
		for _, start := range starts {
			for i := range length {
				v.order = append(v.order, first.N+start+i)
			}
		}
	}
	slices.Sort(starts)
	hull := v.data.Window(first, value.Add(first, value.Int(starts[len(starts)-1]+length)))
	v.Region = value.Region{Span: hull, Runs: &value.Runs{Starts: starts, Length: length}}
}

// Read returns the elements of a view as an array.
func (v *View) Read(t *interp.Thread) value.Value {
	if v.order == nil {
		return value.UniformArray(value.Vary(t.AnyElement(t.Peek(v.data.Array)), value.Unknown(v.At.Site)))
	}
	elems := make([]value.Value, len(v.order))
	for i, index := range v.order {
		elems[i] = t.Peek(v.data.At(value.Int(index))).Shared()
	}
	t.Steps += len(elems) / 8
	return value.Array(elems...)
}

// Write stores the n elements of a message in a view's elements.
func (v *View) Write(t *interp.Thread, elems, n value.Value) {
	switch {
	case v.Region.Span == nil || n.IsZero():
	case v.order == nil || !value.AllInts(n) || !value.AllInts(v.data.Offset):
		somewhere := value.Unknown(v.At.Site)
		t.Fill(v.data.Window(somewhere, value.Add(somewhere, n)), elems)
	default:
		for i, index := range v.order[:min(int(n.N), len(v.order))] {
			t.Poke(v.data.At(value.Int(index)), elems.Part(i))
		}
		t.Steps += len(v.order) / 4
	}
}
