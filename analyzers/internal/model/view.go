package model

import (
	"fmt"
	"go/token"
	"slices"

	"github.com/mpivet/mpivet/analyzers/internal/code"
	"github.com/mpivet/mpivet/analyzers/internal/ident"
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
	length value.Value
	region value.Region // elements that it is sure to hold, if it has any
	order  []int64      // the index of each element, if they are known and few
}

func (v *View) Held() []value.Value { return []value.Value{v.data.Value()} }

func (*View) CallMethod(t *interp.Thread, _ string, c *interp.Invocation) value.Value {
	return t.MurkyResults(c)
}

// A repeat lays out count copies of a pattern of elements.
type repeat struct{ count, stride value.Value }

// maxRuns bounds the runs of a view that replay tells from the gaps between them.
const maxRuns = 1 << 10

func times(x, y value.Value) value.Value { return value.Binary(token.MUL, code.Int64, x, y) }

func isInt(v value.Value) bool { return v.Kind == value.KindInt }

func allInts(vs ...value.Value) bool {
	return !slices.ContainsFunc(vs, func(v value.Value) bool { return !isInt(v) })
}

// newView is Strided, Block and Indexed.
func (t Thread) newView(c *RuntimeCall) value.Value {
	v := &View{Name: c.Call.Name, At: t.Here(), data: t.Slice(c.Args[0])}
	// Until more is known, it has some elements, somewhere.
	v.length = value.Derive(value.SaltLen, t.Digest(0, c.Args[1:]...)).With(value.Natural)
	somewhere := value.Unknown(ident.Mix(t.Frame.Moment(), value.SaltPart))
	v.region.Span = v.data.Window(somewhere, value.Add(somewhere, value.Int(1)))
	switch room := t.Known(v.data.Length); v.Name {
	case "Strided":
		v.strided(room, t.Number(c.Args[1]), t.Number(c.Args[2]), t.Number(c.Args[3]))
	case "Block":
		shape, start, size := t.numbers(c.Args[1]), t.numbers(c.Args[2]), t.numbers(c.Args[3])
		if shape != nil && start != nil && size != nil {
			v.block(room, shape, start, size)
		}
	default:
		v.length = t.Known(t.Slice(c.Args[1]).Length)
		// Indexes are data, and no settings to give values to.
		if indexes, ok := t.Elements(c.Args[1]); ok && allInts(indexes...) {
			v.indexed(room, indexes)
		}
	}
	if v.length.IsZero() || v.Fault != "" {
		v.region = value.Region{}
	}
	if v.region.Runs != nil {
		t.Steps += len(v.region.Runs.Starts) / 16
	}
	return value.Handle(t.Frame.Moment(), v)
}

// numbers returns the elements of a slice of integers, or nil if replay can't tell them apart.
func (t Thread) numbers(v value.Value) []value.Value {
	elems, _ := t.Elements(v)
	for i := range elems {
		elems[i] = t.Number(elems[i])
	}
	return elems
}

func (v *View) strided(room, count, length, stride value.Value) {
	reach := value.Add(times(value.Sub(count, value.Int(1)), stride), length)
	switch v.length = times(count, length); {
	case allInts(count, length) && min(count.N, length.N) < 0:
		v.Fault = fmt.Sprintf("has %d runs of %d elements", count.N, length.N)
	case count.IsZero() || length.IsZero():
		v.length = value.Value{}
	case allInts(count, stride) && count.N > 1 && stride.N < 0:
		v.Fault = fmt.Sprintf("has the stride %d", stride.N)
	case allInts(reach, room) && reach.N > room.N:
		v.Fault = fmt.Sprintf("reaches element %d of a slice of %d", reach.N-1, room.N)
	default:
		v.lay(value.Value{}, length, repeat{count, stride})
	}
}

func (v *View) block(room value.Value, shape, start, size []value.Value) {
	if len(shape) == 0 || len(start) != len(shape) || len(size) != len(shape) {
		v.Fault = fmt.Sprintf("has %d dimensions in shape, %d in start and %d in size", len(shape), len(start), len(size))
		return
	}
	var first value.Value
	var repeats []repeat
	stride, length := value.Int(1), value.Int(1)
	for d := len(shape) - 1; d >= 0; d-- {
		switch end := value.Add(start[d], size[d]); {
		case allInts(shape[d], start[d], size[d]) && (min(start[d].N, size[d].N) < 0 || end.N > shape[d].N):
			v.Fault = fmt.Sprintf("has the start %d and the size %d in dimension %d, whose length is %d", start[d].N, size[d].N, d, shape[d].N)
		case value.Before(shape[d], end, 1):
			v.Fault = fmt.Sprintf("reaches past the end of dimension %d", d)
		}
		first, repeats = value.Add(first, times(start[d], stride)), append(repeats, repeat{size[d], stride})
		stride, length = times(stride, shape[d]), times(length, size[d])
	}
	if v.Fault == "" && allInts(stride, room) && stride.N > room.N {
		v.Fault = fmt.Sprintf("has a shape of %d elements for a slice of %d", stride.N, room.N)
	}
	if v.length = length; v.Fault == "" && !length.IsZero() {
		v.lay(first, repeats[0].count, repeats[1:]...)
	}
}

func (v *View) indexed(room value.Value, indexes []value.Value) {
	var starts []int64
	for i, index := range indexes {
		if index.N < 0 || isInt(room) && index.N >= room.N {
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
	if !isInt(length) {
		v.region.Span = v.data.Window(first, value.Add(first, length))
		return
	}
	starts := []int64{0}
	for _, r := range repeats {
		inner := starts
		for i := int64(1); allInts(r.count, r.stride) && i < r.count.N && len(starts) < maxRuns; i++ {
			for _, start := range inner {
				starts = append(starts, start+i*r.stride.N)
			}
		}
	}
	v.hold(first, starts, length.N)
}

// hold makes the view runs that start at distances from the first element.
func (v *View) hold(first value.Value, starts []int64, length int64) {
	if isInt(first) && value.Same(v.length, value.Int(int64(len(starts))*length)) && v.length.N <= memory.MaxCopied {
		for _, start := range starts {
			for i := range length {
				v.order = append(v.order, first.N+start+i)
			}
		}
	}
	slices.Sort(starts)
	hull := v.data.Window(first, value.Add(first, value.Int(starts[len(starts)-1]+length)))
	v.region = value.Region{Span: hull, Runs: &value.Runs{Starts: starts, Length: length}}
}

// viewIn makes b a buffer of the view that its argument holds, and reports whether that holds one.
func (b *Buffer) viewIn() bool {
	v, ok := b.val.P.(*View)
	if ok {
		b.View, b.Region = v, v.region
	}
	return ok
}

// selected returns the elements of a view as an array.
func (t Thread) selected(v *View) value.Value {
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

// fillView stores a message in a view's elements.
func (t Thread) fillView(v *View, d Data) {
	switch {
	case v.region.Span == nil || d.length.IsZero():
	case v.order == nil || !isInt(d.length) || !isInt(v.data.Offset):
		somewhere := value.Unknown(v.At.Site)
		t.Fill(v.data.Window(somewhere, value.Add(somewhere, d.length)), d.Elems)
	default:
		for i, index := range v.order[:min(int(d.length.N), len(v.order))] {
			t.Poke(v.data.At(value.Int(index)), d.Elems.Part(i))
		}
		t.Steps += len(v.order) / 4
	}
}

// checkView refuses a view that reaches outside its slice, or that would receive twice into an element.
func (t Thread) checkView(r Refusal, receives bool) {
	switch b := r.Buffer(r.Role); {
	case b.View.Fault != "":
		r.Reason = BadView
	case receives && b.Runs != nil && b.Runs.Repeats():
		r.Reason = ReceivesTwice
	default:
		return
	}
	t.refuse(r)
}
