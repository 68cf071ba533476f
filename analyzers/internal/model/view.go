package model

import (
	"github.com/mpivet/mpivet/analyzers/internal/ident"
	"github.com/mpivet/mpivet/analyzers/internal/value"
	"github.com/mpivet/mpivet/analyzers/internal/view"
)

// newView is Strided, Block and Indexed.
func (t Thread) newView(c *RuntimeCall) value.Value {
	data, somewhere := t.Slice(c.Args[0]), value.Unknown(ident.Mix(t.Frame.Moment(), value.SaltPart))
	v := view.New(c.Call.Name, t.Here(), data, somewhere, value.Derive(value.SaltLen, t.Digest(0, c.Args[1:]...)).With(value.Natural))
	switch room := t.Known(data.Length); v.Name {
	case "Strided":
		v.Strided(room, t.Number(c.Args[1]), t.Number(c.Args[2]), t.Number(c.Args[3]))
	case "Block":
		shape, start, size := t.numbers(c.Args[1]), t.numbers(c.Args[2]), t.numbers(c.Args[3])
		if shape != nil && start != nil && size != nil {
			v.Block(room, shape, start, size)
		}
	default:
		v.Length = t.Known(t.Slice(c.Args[1]).Length)
		// Indexes are data, and no settings to give values to.
		if indexes, ok := t.Elements(c.Args[1]); ok {
			v.Indexed(room, indexes)
		}
	}
	if v.Length.IsZero() || v.Fault != "" {
		v.Region = value.Region{}
	}
	if v.Region.Runs != nil {
		t.Steps += len(v.Region.Runs.Starts) / 16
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

// viewIn makes b a buffer of the view that its argument holds, and reports whether that holds one.
func (b *Buffer) viewIn() bool {
	v, ok := b.val.P.(*view.View)
	if ok {
		b.View, b.Region = v, v.Region
	}
	return ok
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
