package interp

import (
	"go/token"

	"github.com/mpivet/mpivet/analyzers/internal/code"
	"github.com/mpivet/mpivet/analyzers/internal/ident"
	"github.com/mpivet/mpivet/analyzers/internal/value"
)

func (t *Thread) builtin(in *code.Instr, args []value.Value) value.Value {
	if t.sweep != nil && in.Name != "len" {
		t.noteBuiltin(in, args)
	}
	switch in.Name {
	case "len":
		return t.length(args[0], in)
	case "cap":
		if ch, ok := args[0].P.(*channel); ok {
			return ch.capacity
		}
		return t.SliceOrArray(args[0], in.N).Capacity
	case "append":
		t.built += int(value.Bool(!in.Num.IsFloat() && t.LengthOf(args[0]).Kind == value.KindInt).N)
		return t.Append(args[0], args[1])
	case "copy":
		return t.copy(t.Slice(args[0]), t.Slice(args[1]))
	case "clear":
		t.clear(args[0])
	case "delete":
		t.delete(args[0], args[1])
	case "close":
		t.close(args[0])
	case "min", "max":
		return t.extreme(args, in.Num.IsInt(), in.Name == "max")
	case "panic":
		t.panic()
	case "recover":
		return t.recover()
	case "ssa:wrapnilchk":
		return args[0]
	case "ssa:deferstack":
		return value.Handle(t.Frame.Key, t.Frame)
	case "UnsafeSlice", "Slice":
		return t.unsafeSlice(args[0], args[1])
	case "UnsafeSliceData", "SliceData":
		return t.Slice(args[0]).At(value.Value{}).Value()
	case "print", "println":
	default:
		return value.Derive(ident.Text(in.Name), args...)
	}
	return value.Value{}
}

// extreme is min or max. Of an unknown integer and a constant, it drops one that the run knows can't win.
// Guesses about two unknowns may contradict each other, and so decide nothing.
func (t *Thread) extreme(args []value.Value, ints, greatest bool) value.Value {
	if ints {
		for i := range args {
			args[i] = t.pin(args[i])
		}
	}
	mayBeat := func(x, y value.Value) bool {
		if !ints || x.IsConstant() == y.IsConstant() {
			return true
		}
		if greatest {
			x, y = y, x
		}
		beats := value.Less(x, y)
		return beats.Kind == value.KindInt || t.Possible(beats)
	}
	v := args[0]
	for _, other := range args[1:] {
		switch {
		case !mayBeat(other, v):
		case !mayBeat(v, other):
			v = other
		default:
			v = value.Extreme(v, other, greatest)
		}
	}
	if ints {
		t.NoteExtreme(v, args, greatest)
	}
	return v
}

func (t *Thread) length(v value.Value, in *code.Instr) value.Value {
	if in.N >= 0 {
		return value.Int(in.N)
	}
	n := t.LengthOf(v)
	if n.Is(value.Input) && in.Flags&code.OnRecords != 0 && t.Whole && n.Why == nil && !t.Reading() && t.UseAsList(n) {
		t.restart() // it may have been used as an unknown
	}
	return t.Pinned(n)
}

func (t *Thread) LengthOf(v value.Value) value.Value {
	if e := v.Expr(token.IF); e != nil {
		return t.Join(t.LengthOf(e.Y), t.LengthOf(e.Z), e.X, true)
	}
	switch p := v.P.(type) {
	case *value.Ref:
		return value.MapLength(p.Obj.Val)
	case *channel:
		if p.signals {
			return t.Differing("whether a signal has come yet").With(value.Natural)
		}
		return t.Differing("how full a channel is").With(value.Natural | value.Murky)
	case *value.Slice:
		return p.Length
	}
	if v.IsConstant() {
		return value.Int(int64(len(v.Text()))).From(v)
	}
	return t.Behind(v).Length
}

func (t *Thread) Append(to, what value.Value) value.Value {
	s, more := t.Slice(to), t.Slice(what)
	t.Access(value.Region{Span: more}, Reading)
	items := t.Content(more)
	if value.HasCode(items.Part(0)) {
		t.keepListShort()
	}
	if s.Length.Kind != value.KindInt && value.AnyPart(items, isObligation) {
		// What a library's list held before is beyond its sight; what it adds is not.
		t.LoseTrack(t.Content(s))
		s = t.Slice(value.Value{})
	}
	total := value.Add(s.Length, more.Length)
	if total.Why != nil && more.Length.Is(value.Murky) && t.Speculating > 0 && t.Frame.loop() != nil {
		why := *total.Why
		why.Regrouped, total.Why = true, &why
	}
	room, known := value.Distance(s.Capacity, total)
	out := &value.Slice{Array: s.Array, Offset: s.Offset, Length: total, Capacity: s.Capacity}
	switch {
	case more.Length.IsZero():
		return to
	case s.Length.Kind == value.KindInt && (known && room >= 0 || !known && s.Length.N == 0 && s.Capacity.Kind != value.KindInt):
		tail := out.Window(s.Length, total)
		t.Access(value.Region{Span: tail}, Writing)
		t.Fill(tail, items)
	default:
		t.Access(value.Region{Span: s}, Reading)
		out = t.NewSlice(t.Frame.Moment(), t.Concat(t.Content(s), s.Length, items, more.Length), total, total)
		out.Array.Obj.Unordered = s.Array.Obj.Unordered
		if total.Kind == value.KindInt {
			out.Capacity = value.Int(max(total.N, 2*s.Length.N))
			out.Array.Obj.Length = out.Capacity
		}
	}
	value.AnyPart(items, func(v value.Value) bool {
		if v.Why.Ordering() {
			out.Array.Obj.Unordered = v.Why
		}
		return v.Why.Ordering()
	})
	return out.Value()
}

func isObligation(v value.Value) bool {
	_, ok := v.P.(Obligation)
	return ok
}

func (t *Thread) copy(to, from *value.Slice) value.Value {
	n := value.Extreme(to.Length, from.Length, false)
	if n.Kind == value.KindInt {
		to, from = to.Window(value.Value{}, n), from.Window(value.Value{}, n)
	}
	t.Access(value.Region{Span: from}, Reading)
	t.Access(value.Region{Span: to}, Writing)
	t.Fill(to, t.Content(from))
	return n
}

func (t *Thread) clear(v value.Value) {
	if r, isMap := v.P.(*value.Ref); isMap {
		t.Set(r.Obj, value.Value{})
		return
	}
	s := t.Slice(v)
	t.Access(value.Region{Span: s}, Writing)
	t.Fill(s, value.Value{})
}

func (t *Thread) unsafeSlice(p, n value.Value) value.Value {
	r := t.Pointer(p)
	if r.IsElem {
		// The pointer's type may have been changed, and the units of the length with it.
		return value.Derive(value.SaltPointee, p, n).With(value.Murky | value.NonNil)
	}
	if r.Parent == nil && r.Obj.Source == value.Assumed {
		r.Obj.Length = n
	}
	return (&value.Slice{Array: r, Length: n, Capacity: n}).Value()
}
