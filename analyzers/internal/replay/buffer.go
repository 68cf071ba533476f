package replay

import (
	"go/token"

	"github.com/mpivet/mpivet/analyzers/internal/calls"
	"github.com/mpivet/mpivet/analyzers/internal/code"
)

// A buffer is the argument of a call that holds or takes a message.
type buffer struct {
	code.Buffer
	region        // its memory, if it has any
	val    value  // without its interface
	box    *iface // nil if its type is not known
	length value  // in elements
	// per is how many units make an element, or 0 if replay can't count them.
	// The value of a typed call is one element.
	per   int64
	typed bool
	isNil bool
	idle  bool // this rank's part in the call does not use it
	// mayIdle says that the call may leave it alone, as on a root that replay does not know.
	mayIdle  bool
	indirect bool // a typed call sends what it points to
}

// data is a message on its way.
type data struct {
	elems, length value
	per           int64
}

func single(v value) data { return data{elems: array(v), length: integer(1)} }

// units returns the length as Status.Count has it, if that is known.
func units(length value, per int64) (int64, bool) {
	return length.n * per, length.kind == kInt && per > 0
}

func (t *thread) buffer(c *invocation, role calls.Role) *buffer {
	i := c.call.Args[role]
	b := &buffer{typed: c.call.Typed, length: integer(1), idle: i == 0}
	if i <= 0 {
		return b
	}
	b.val = c.args[i]
	if b.typed {
		if len(c.typeArgs) == 1 && c.call.Field == "" {
			b.Buffer = c.typeArgs[0].Buffer()
		}
		t.locateTyped(b, role == calls.Recv || c.call.Nonblocking)
		return b
	}
	v := t.settle(b.val)
	if b.box, _ = v.p.(*iface); b.box == nil {
		b.isNil = v.isZero()
		return b
	}
	b.val, b.Buffer = v.unboxed(), b.box.typ.Buffer()
	if b.box.typ.Kind == code.KindPointer || b.box.typ.Kind == code.KindSlice {
		b.val = t.settle(b.val)
	}
	switch {
	case b.box.typ.Kind == code.KindSlice:
		b.span = t.slice(b.val)
	case b.box.typ.Kind != code.KindPointer:
	case b.val.isZero():
		b.isNil = true
		return b
	case b.Shape == code.ShapePointer && b.Elem.Kind == code.KindArray:
		b.span = t.sliceOrArray(b.val, b.Elem.Len)
	case b.Uneven:
		b.at = t.pointer(b.val).field(0)
	default:
		b.at = t.pointer(b.val)
	}
	t.measure(b)
	return b
}

// locateTyped finds the memory of a typed argument, which only its value tells.
func (t *thread) locateTyped(b *buffer, lent bool) {
	if lent {
		b.val = t.settle(b.val)
	}
	switch p := b.val.p.(type) {
	case *slice:
		b.span = p
	case *ref:
		b.at = p
	case nil:
		if lent && b.val.kind == kUnknown {
			b.at = &t.behind(b.val).self
		}
	}
}

func (t *thread) measure(b *buffer) {
	switch {
	case b.span != nil:
		b.length = b.span.length
	case b.Shape == code.ShapeResizable:
		b.length = t.lengthOf(t.peek(b.at))
	case b.Shape == code.ShapeValue && b.Elem.Kind == code.KindArray:
		b.length = integer(b.Elem.Len)
	}
	switch b.Shape {
	case code.ShapeSlice, code.ShapeResizable:
		b.per = b.Elem.Layout().Count
	case code.ShapeValue, code.ShapePointer:
		b.per = b.Elem.Layout().Count / max(1, b.length.n)
	}
	b.length = t.known(b.length)
}

// fixed returns the units that b holds, if they are known and a receive can't change them.
func (b *buffer) fixed() (int64, bool) {
	n, ok := units(b.length, b.per)
	return n, ok && b.Shape != code.ShapeResizable && !b.idle
}

func (b *buffer) isMarshaler() bool {
	return (b.Shape == code.ShapeBytes || b.Shape == code.ShapeBytesPointer) && b.Elem.Num != code.String
}

// read returns the message that b holds.
func (t *thread) read(b *buffer) data {
	d := data{length: b.length, per: b.per}
	switch {
	case b.typed && b.idle:
		return single(t.murkyValue())
	case b.indirect:
		return single(t.clone(t.peek(b.at), func(v value) value { return v }))
	case b.typed:
		return single(t.clone(b.val, func(v value) value { return v }))
	case b.idle:
	case b.isMarshaler() || b.Shape == code.ShapeUnknown:
		d.elems = t.digest(saltMessage, b.val)
		d.length = derive(saltLen, d.elems).with(natural)
	case b.span != nil:
		d.elems = t.content(b.span)
	case b.Shape == code.ShapeResizable:
		d.elems = t.content(t.slice(t.peek(b.at)))
	case b.at != nil:
		d.elems = array(t.peek(b.at).shared())
	case b.Elem.Kind == code.KindArray:
		d.elems = b.val
	default:
		d.elems = array(b.val)
	}
	return d
}

// write stores a message in b, with each of its parts passed through mark, and
// returns it as a typed call does.
func (t *thread) write(b *buffer, d data, mark func(value) value) value {
	if b.idle {
		return value{}
	}
	if d.per != b.per {
		d.elems = derive(saltMessage, d.elems).from(t.digest(0, d.elems))
		if n, ok := units(d.length, d.per); ok && b.per > 0 {
			d.length = integer(n / b.per)
		} else {
			d.length = derive(saltLen, d.elems).with(natural)
		}
	}
	how := travelled
	if d.per != b.per || b.isMarshaler() {
		how |= decoded
	}
	d.elems, d.length = t.clone(d.elems, func(v value) value { return mark(v).with(how) }), mark(d.length)
	v := d.elems.part(0)
	if s, ok := v.p.(*slice); ok && b.span != nil {
		d.elems, d.length = t.content(s), s.length
	} else if b.typed && b.span != nil {
		d.elems, d.length = derive(saltPart, v), b.span.length
	}
	switch {
	case b.span != nil && d.length.kind == kInt && !same(d.length, b.span.length):
		if b.span.length.kind != kInt || d.length.n < b.span.length.n {
			t.fill(b.span.window(value{}, d.length), d.elems)
		}
	case b.span != nil:
		t.fill(b.span, d.elems)
	case b.at == nil:
	case b.Shape == code.ShapeResizable:
		t.poke(b.at, t.newSlice(t.frame.moment(), d.elems, d.length, d.length).value())
		if b.Uneven {
			t.poke(b.at.parent.field(1), mark(t.murkyValue()))
		}
	default:
		t.poke(b.at, v)
	}
	return v
}

// spoil stores a message in b about which nothing is known.
func (t *thread) spoil(b *buffer) value {
	v := t.murkyValue()
	if b.object() == nil && !b.idle {
		t.scramble(v, b.val) // as the receive was meant to
	}
	return t.write(b, data{v, derive(saltLen, v).with(natural), b.per}, func(v value) value { return v })
}

// clone returns a copy of v that shares no memory with it, with mark applied to its parts.
func (t *thread) clone(v value, mark func(value) value) value {
	budget := maxWalked
	var part func(v value) value
	part = func(v value) value {
		t.steps++
		if e := v.expr(token.IF); e != nil && e.refers() {
			return mark(choice(e.x, mapParts(e.y, part), mapParts(e.z, part)))
		}
		if !v.refers() {
			return mark(v)
		}
		id := mix(t.frame.moment(), uint64(budget))
		if budget--; budget > 0 {
			switch p := v.p.(type) {
			case *slice:
				return t.newSlice(id, mapParts(t.content(p), part), mark(p.length), mark(p.length)).value()
			case *ref:
				return t.newObject(id, mapParts(t.peek(p), part)).self.value()
			}
		}
		return mark(derive(saltMessage, v).with(murky))
	}
	return mapParts(v, part)
}

// refers reports whether a case of a choice may lead to memory.
func (e *expr) refers() bool {
	leads := func(v value) bool { return v.refers() || v.expr(token.IF) != nil && v.expr(token.IF).refers() }
	return anyPart(e.y, leads) || anyPart(e.z, leads)
}
