package replay

import (
	"go/token"

	"github.com/mpivet/mpivet/analyzers/internal/code"
)

func (t *thread) builtin(in *code.Instr, args []value) value {
	switch in.Name {
	case "len":
		return t.length(args[0], in)
	case "cap":
		if ch, ok := args[0].p.(*channel); ok {
			return ch.capacity
		}
		return t.sliceOrArray(args[0], in.N).capacity
	case "append":
		return t.append(args[0], args[1])
	case "copy":
		return t.copy(t.slice(args[0]), t.slice(args[1]))
	case "clear":
		t.clear(args[0])
	case "delete":
		t.delete(args[0], args[1])
	case "close":
		t.close(args[0])
	case "min", "max":
		v := args[0]
		for _, other := range args[1:] {
			v = extreme(v, other, in.Name == "max")
		}
		return v
	case "panic":
		t.panic()
	case "recover":
		return t.recover()
	case "ssa:wrapnilchk":
		return args[0]
	case "ssa:deferstack":
		return handle(t.frame.key, t.frame)
	case "UnsafeSlice", "Slice":
		return t.unsafeSlice(args[0], args[1])
	case "UnsafeSliceData", "SliceData":
		return t.slice(args[0]).at(value{}).value()
	case "print", "println":
	default:
		return derive(hashText(in.Name), args...)
	}
	return value{}
}

func (t *thread) length(v value, in *code.Instr) value {
	if in.N >= 0 {
		return integer(in.N)
	}
	return t.lengthOf(v)
}

func (t *thread) lengthOf(v value) value {
	if e := v.expr(token.IF); e != nil {
		return t.join(t.lengthOf(e.y), t.lengthOf(e.z), e.x, true)
	}
	switch p := v.p.(type) {
	case *ref:
		return mapLength(p.obj.val)
	case *channel:
		return t.differing("how full a channel is").with(natural | murky)
	case *slice:
		return p.length
	}
	if v.isConstant() {
		return integer(int64(len(v.text()))).from(v)
	}
	return t.behind(v).length
}

func (t *thread) append(to, what value) value {
	s, more := t.slice(to), t.slice(what)
	t.access(region{span: more}, reading)
	items := t.content(more)
	if s.length.kind != kInt && anyPart(items, isRequest) {
		// What a library's list held before is beyond its sight; what it adds is not.
		t.loseTrack(t.content(s))
		s = t.slice(value{})
	}
	total := add(s.length, more.length)
	room, known := distance(s.capacity, total)
	out := &slice{s.array, s.offset, total, s.capacity}
	switch {
	case more.length.isZero():
		return to
	case s.length.kind == kInt && (known && room >= 0 || !known && s.length.n == 0 && s.capacity.kind != kInt):
		tail := out.window(s.length, total)
		t.access(region{span: tail}, writing)
		t.fill(tail, items)
	default:
		t.access(region{span: s}, reading)
		out = t.newSlice(t.frame.moment(), t.concat(t.content(s), s.length, items, more.length), total, total)
		out.array.obj.unordered = s.array.obj.unordered
		if total.kind == kInt {
			out.capacity = integer(max(total.n, 2*s.length.n))
			out.array.obj.length = out.capacity
		}
	}
	anyPart(items, func(v value) bool {
		if v.why.ordering() {
			out.array.obj.unordered = v.why
		}
		return v.why.ordering()
	})
	return out.value()
}

func isRequest(v value) bool {
	_, ok := v.p.(*request)
	return ok
}

// concat returns the array of a's m elements and then b's n.
func (t *thread) concat(a, m, b, n value) value {
	switch {
	case m.isZero():
		return b
	case m.kind != kInt || n.kind != kInt || m.n+n.n > maxElems:
		return uniformArray(t.blur(t.anyElement(a), t.anyElement(b), m))
	}
	elems := make([]value, 0, m.n+n.n)
	for i := range int(m.n) {
		elems = append(elems, a.part(i).shared())
	}
	for i := range int(n.n) {
		elems = append(elems, b.part(i).shared())
	}
	t.steps += len(elems) / 4
	return array(elems...)
}

func (t *thread) copy(to, from *slice) value {
	n := extreme(to.length, from.length, false)
	if n.kind == kInt {
		to, from = to.window(value{}, n), from.window(value{}, n)
	}
	t.access(region{span: from}, reading)
	t.access(region{span: to}, writing)
	t.fill(to, t.content(from))
	return n
}

func (t *thread) clear(v value) {
	if r, isMap := v.p.(*ref); isMap {
		t.set(r.obj, value{})
		return
	}
	s := t.slice(v)
	t.access(region{span: s}, writing)
	t.fill(s, value{})
}

func (t *thread) unsafeSlice(p, n value) value {
	r := t.pointer(p)
	if r.isElem {
		// The pointer's type may have been changed, and the units of the length with it.
		return derive(saltPointee, p, n).with(murky | nonNil)
	}
	if r.parent == nil && r.obj.source == assumed {
		r.obj.length = n
	}
	return (&slice{array: r, length: n, capacity: n}).value()
}
