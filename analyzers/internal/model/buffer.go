package model

import (
	"github.com/mpivet/mpivet/analyzers/internal/calls"
	"github.com/mpivet/mpivet/analyzers/internal/code"
	"github.com/mpivet/mpivet/analyzers/internal/interp"
	"github.com/mpivet/mpivet/analyzers/internal/value"
	"github.com/mpivet/mpivet/analyzers/internal/view"
)

// A Buffer is the argument of a call that holds or takes a message.
type Buffer struct {
	code.Buffer
	value.Region              // its memory, if it has any
	val          value.Value  // without its interface
	Box          *value.Iface // nil if its type is not known
	View         *view.View   // nil unless it is a view that replay knows
	Length       value.Value  // in elements
	// per is how many units make an element, or 0 if replay can't count them.
	// The value of a typed call is one element.
	per   int64
	typed bool
	IsNil bool
	Idle  bool // this rank's part in the call does not use it
	// MayIdle says that the call may leave it alone, as on a root that replay does not know.
	MayIdle  bool
	indirect bool    // a typed call sends what it points to
	inPlace  bool    // it is mpi.InPlace
	reused   *Buffer // the array of a slice that a receive resizes, or nil
}

// Data is a message on its way.
type Data struct {
	Elems, length value.Value
	per           int64
}

func single(v value.Value) Data { return Data{Elems: value.Array(v), length: value.Int(1)} }

// units returns the length as Status.Count has it, if that is known.
func units(length value.Value, per int64) (int64, bool) {
	return length.N * per, length.Kind == value.KindInt && per > 0
}

func (t Thread) buffer(c *RuntimeCall, role calls.Role) *Buffer {
	i := c.Call.Args[role]
	b := &Buffer{typed: c.Call.Typed, Length: value.Int(1), Idle: i == 0}
	if i <= 0 {
		return b
	}
	b.val = c.Args[i]
	if b.typed {
		if len(c.TypeArgs) == 1 && c.Call.Field == "" {
			b.Buffer = c.TypeArgs[0].Buffer()
		}
		t.locateTyped(b, role == calls.Recv || c.Call.Nonblocking || c.Call.Kind == calls.Describe)
		b.indirect = c.Call.Kind == calls.Describe && b.At != nil
		return b
	}
	v := t.Settle(b.val)
	if b.Box, _ = v.P.(*value.Iface); b.Box == nil {
		b.IsNil, b.inPlace = v.IsZero(), v.P == inPlace{}
		return b
	}
	b.val, b.Buffer = v.Unboxed(), b.Box.Type.Buffer()
	if b.Box.Type.Kind == code.KindPointer || b.Box.Type.Kind == code.KindSlice {
		b.val = t.Settle(b.val)
	}
	switch {
	case b.Box.Type.Kind == code.KindSlice:
		b.Span = t.Slice(b.val)
	case b.Box.Type.Kind != code.KindPointer:
	case b.val.IsZero():
		b.IsNil = true
		return b
	case b.viewIn():
	case b.IsView:
		b.Span = t.Slice(b.val)
	case b.Shape == code.ShapePointer && b.Elem.Kind == code.KindArray:
		b.Span = t.SliceOrArray(b.val, b.Elem.Len)
	case b.Uneven:
		b.At = t.Pointer(b.val).Field(0)
	default:
		b.At = t.Pointer(b.val)
	}
	if t.measure(b); b.Shape == code.ShapeResizable && role == calls.Recv {
		if s, ok := t.Peek(b.At).P.(*value.Slice); ok && s.Offset.IsZero() {
			b.reused = &Buffer{Buffer: b.Buffer, Region: value.Region{Span: s.Window(s.Offset, s.Capacity)}}
		}
	}
	return b
}

// locateTyped finds the memory of a typed argument, which only its value tells.
func (t Thread) locateTyped(b *Buffer, lent bool) {
	if lent {
		b.val = t.Settle(b.val)
	}
	switch p := b.val.P.(type) {
	case *value.Slice:
		b.Span = p
	case *value.Ref:
		b.At = p
	case *view.View:
		b.viewIn()
	case nil:
		if lent && b.val.Kind == value.KindUnknown {
			b.At = &t.Behind(b.val).Self
		}
	}
}

func (t Thread) measure(b *Buffer) {
	switch {
	case b.isList():
		b.Length = b.room()
	case b.Shape == code.ShapeResizable:
		b.Length = t.LengthOf(t.Peek(b.At))
	case b.Shape == code.ShapeValue && b.Elem.Kind == code.KindArray:
		b.Length = value.Int(b.Elem.Len)
	}
	switch b.Shape {
	case code.ShapeSlice, code.ShapeResizable:
		b.per = b.Elem.Layout().Count
	case code.ShapeValue, code.ShapePointer:
		b.per = b.Elem.Layout().Count / max(1, b.Length.N)
	}
	b.Length = t.Known(t.Pinned(b.Length))
}

// isList reports whether b is a slice or a view.
func (b *Buffer) isList() bool { return b.Span != nil || b.View != nil }

// room returns the length of a slice or a view, and otherwise an unknown.
func (b *Buffer) room() value.Value {
	switch {
	case b.View != nil:
		return b.View.Length
	case b.Span != nil:
		return b.Span.Length
	}
	return value.Derive(value.SaltLen, b.val)
}

// isEmpty reports whether b is sure to send nothing, which suits a receive of any type.
func (b *Buffer) isEmpty() bool {
	return b.Length.IsZero() || b.Weightless() || b.Shape == code.ShapeBytes && !b.isMarshaler() && b.val.IsZero()
}

// fixed returns the units that b holds, if they are known and a receive can't change them.
func (b *Buffer) fixed() (int64, bool) {
	n, ok := units(b.Length, b.per)
	return n, ok && b.Shape != code.ShapeResizable && !b.Idle
}

func (b *Buffer) isMarshaler() bool {
	return (b.Shape == code.ShapeBytes || b.Shape == code.ShapeBytesPointer) && b.Elem.Num != code.String
}

// isWrapper reports whether b is a marshaler that stands for what it points to. Only its methods know what that is.
func (t Thread) isWrapper(b *Buffer) bool {
	if b.typed || !b.isMarshaler() || b.Elem.Kind != code.KindStruct || len(b.Elem.Fields) != 1 {
		return false
	}
	held := b.val
	if b.At != nil {
		held = t.Peek(b.At)
	}
	return held.Part(0).Kind == value.KindRef
}

func (t Thread) callMarshaler(b *Buffer, method, results string, args ...value.Value) value.Value {
	return t.CallMethod(value.Box(b.Box.Type, b.val, nil), method, &interp.Invocation{Args: args, Results: results})
}

// read returns the message that b holds.
func (t Thread) read(b *Buffer) Data {
	d := Data{length: b.Length, per: b.per}
	switch {
	case b.typed && b.Idle:
		return single(t.MurkyValue())
	case b.indirect:
		return single(t.Clone(t.Peek(b.At), t.Frame.Moment(), func(v value.Value) value.Value { return v }))
	case b.typed && b.View != nil:
		return single(t.NewSlice(0, b.View.Read(t.Thread), b.room(), b.room()).Value())
	case b.typed:
		return single(t.Clone(b.val, t.Frame.Moment(), func(v value.Value) value.Value { return v }))
	case b.Idle:
	case t.isWrapper(b):
		d.Elems = t.Digest(value.SaltMessage, t.callMarshaler(b, "MarshalBinary", "xe").Part(0))
		d.length = value.Derive(value.SaltLen, d.Elems).With(value.Natural)
	case b.isMarshaler() || b.Shape == code.ShapeUnknown:
		d.Elems = t.Digest(value.SaltMessage, b.val)
		d.length = value.Derive(value.SaltLen, d.Elems).With(value.Natural)
	case b.View != nil:
		d.Elems = b.View.Read(t.Thread)
	case b.Span != nil:
		d.Elems = t.Content(b.Span)
	case b.Shape == code.ShapeResizable:
		d.Elems = t.Content(t.Slice(t.Peek(b.At)))
	case b.At != nil:
		d.Elems = value.Array(t.Peek(b.At).Shared())
	case b.Elem.Kind == code.KindArray:
		d.Elems = b.val
	default:
		d.Elems = value.Array(b.val)
	}
	return d
}

// write stores a message in b, with each of its parts passed through mark, and
// returns it as a typed call does.
func (t Thread) write(b *Buffer, d Data, mark func(value.Value) value.Value) value.Value {
	if b.Idle {
		return value.Value{}
	}
	if d.per != b.per {
		d.Elems = value.Derive(value.SaltMessage, d.Elems).From(t.Digest(0, d.Elems))
		if n, ok := units(d.length, d.per); ok && b.per > 0 {
			d.length = value.Int(n / b.per)
		} else {
			d.length = value.Derive(value.SaltLen, d.Elems).With(value.Natural)
		}
	}
	how := value.Travelled
	if d.per != b.per || b.isMarshaler() {
		how |= value.Decoded
	}
	d.Elems, d.length = t.Clone(d.Elems, t.Frame.Moment(), func(v value.Value) value.Value { return mark(v).With(how) }), mark(d.length)
	v := d.Elems.Part(0)
	if s, ok := v.P.(*value.Slice); ok && b.isList() {
		d.Elems, d.length = t.Content(s), s.Length
	} else if b.typed && b.isList() {
		d.Elems, d.length = value.Derive(value.SaltPart, v), b.room()
	}
	switch {
	case b.View != nil:
		b.View.Write(t.Thread, d.Elems, d.length)
	case b.Span != nil && d.length.Kind == value.KindInt && !value.Same(d.length, b.Span.Length):
		if b.Span.Length.Kind != value.KindInt || d.length.N < b.Span.Length.N {
			t.Fill(b.Span.Window(value.Value{}, d.length), d.Elems)
		}
	case b.Span != nil:
		t.Fill(b.Span, d.Elems)
	case b.At != nil && t.isWrapper(b):
		t.callMarshaler(b, "UnmarshalBinary", "e", v)
	case b.At == nil, b.Shape == code.ShapePointer && d.length.IsZero():
	case b.Shape == code.ShapeResizable:
		t.Poke(b.At, t.NewSlice(t.Frame.Moment(), d.Elems, d.length, d.length).Value())
		if b.Uneven {
			t.Poke(b.At.Parent.Field(1), mark(t.MurkyValue()))
		}
	default:
		t.Poke(b.At, v)
	}
	return v
}

// spoil stores a message in b about which nothing is known.
func (t Thread) spoil(b *Buffer) value.Value {
	v := t.MurkyValue()
	isList := b.Span != nil && !value.Same(b.Length, value.Int(1)) || b.Shape == code.ShapeResizable
	if isList && b.Elem != nil && (b.Elem.Layout().Unit.Num.IsFloat() || b.Elem.Kind == code.KindStruct) {
		v.Marks = value.Mixed // a list of floats or of records is data, and no share of a result that all ranks will have
	}
	if b.Object() == nil && !b.Idle {
		t.Scramble(v, b.val) // as the receive was meant to
	}
	return t.write(b, Data{v, value.Derive(value.SaltLen, v).With(value.Natural), b.per}, func(v value.Value) value.Value { return v })
}

// isBare reports whether b is a slice of length 0 whatever the rank and the settings are.
func (b *Buffer) isBare() bool {
	return b.Shape == code.ShapeSlice && b.Length.IsZero() && !b.Length.Is(value.Contagious) && !b.val.Is(value.Guessed|value.Murky)
}

// hasNoRoom reports whether b is a slice that nothing has ever set, or that the source makes with the length 0.
func (b *Buffer) hasNoRoom() bool {
	madeEmpty := b.Span != nil && b.Length.IsZero() && !b.Length.Is(value.Contagious) && b.Span.Capacity.Kind == value.KindUnknown
	return b.Shape == code.ShapeSlice && (b.val.IsZero() || madeEmpty) && !b.val.Is(value.Guessed|value.Murky)
}
