package memory

import (
	"go/token"

	"github.com/mpivet/mpivet/analyzers/internal/ident"
	"github.com/mpivet/mpivet/analyzers/internal/value"
)

// A Walker visits all that can be reached from some values, each object once.
type Walker struct {
	*Heap
	seen  map[*value.Object]bool
	Limit int // of objects
	// Visit sees each value that is not an aggregate.
	Visit func(value.Value)
	// Enter, if set, sees each object before its content.
	Enter func(*value.Object)
}

// MaxWalked bounds a walk that only summarizes what it finds.
const MaxWalked = 64

func (w *Walker) Walk(v value.Value) {
	*w.steps++
	if a, ok := v.P.(*value.Aggregate); ok {
		for _, e := range a.Elems {
			w.Walk(e)
		}
		for _, k := range a.Keys {
			w.Walk(k)
		}
		w.Walk(a.Rest)
		return
	}
	w.Visit(v)
	switch p := v.P.(type) {
	case *value.Ref:
		w.Object(p.Obj)
	case *value.Slice:
		w.Visit(p.Length)
		w.Object(p.Array.Obj)
	case *value.Iface:
		w.Walk(p.Val)
	case Holder:
		for _, held := range p.Held() {
			w.Walk(held)
		}
	case *value.Expr:
		if p.Op == token.IF {
			w.Walk(p.Y)
			w.Walk(p.Z)
		}
	case nil:
		if o := w.Assumed[v.Hash()]; v.Kind == value.KindUnknown && o != nil {
			w.Object(o)
		}
	}
}

func (w *Walker) Object(o *value.Object) {
	if w.seen[o] || len(w.seen) >= w.Limit {
		return
	}
	if w.seen == nil {
		w.seen = map[*value.Object]bool{}
	}
	w.seen[o] = true
	if w.Enter != nil {
		w.Enter(o)
	}
	w.Walk(o.Val)
}

// Digest returns an unknown that depends on all that the values hold or point to,
// but not on where that is. It is an input if they hold one.
func (h *Heap) Digest(salt uint64, vs ...value.Value) value.Value {
	out := value.Unknown(salt)
	h.sawInput = false
	for _, v := range vs {
		out = h.digestOne(out, v, 3)
	}
	if h.sawInput {
		out.Marks |= value.Input
	}
	return out
}

func (h *Heap) digestOne(out, v value.Value, depth int) value.Value {
	*h.steps++
	out, h.sawInput = out.From(v), h.sawInput || v.HasInput()
	switch p := v.P.(type) {
	case *value.Aggregate:
		sum := out
		for i, e := range p.Elems {
			salt := uint64(i)
			if p.Keys != nil {
				salt = p.Keys[i].Hash()
			}
			part := h.digestOne(value.Unknown(salt), e, depth)
			sum.N += part.N * value.Bool(!e.IsZero()).N
			sum = sum.From(part)
		}
		return h.digestOne(sum, p.Rest, depth)
	case *value.Iface:
		return h.digestOne(out, p.Val, depth)
	case *value.Ref:
		if depth > 0 {
			return h.digestOne(out, h.Peek(p), depth-1)
		}
	case *value.Slice:
		if all := p.Array.Obj.Val; all.Kind == value.KindUnknown && all.Is(value.Agreed) && p.Whole() {
			return h.digestOne(out, all, 0) // each process has come by the length in its own way
		}
		if depth > 0 {
			return h.digestOne(value.Derive(value.SaltLen, out, p.Length.AsChooser()), h.Content(p), depth-1)
		}
	case Func:
		out.N += int64(ident.Text(p.FuncName()))
	default:
		v = h.receivedCase(v)
		switch o := h.Assumed[v.Hash()]; {
		case v.Kind != value.KindUnknown || o == nil || depth == 0:
		case o.Sliced && o.Val.Is(value.Travelled): // as the ranks that have received it see it
			return h.digestOne(out, h.Slice(v).Value(), depth)
		case o.Val.Hash() != value.Derive(value.SaltPointee, v).Hash():
			return h.digestOne(out, o.Val, depth-1)
		}
		return value.Derive(value.SaltPart, out, v)
	}
	return out
}

// receivedCase returns the case of a choice that a message has filled, and which therefore holds, or else v.
func (h *Heap) receivedCase(v value.Value) value.Value {
	if e := v.Expr(token.IF); e != nil && len(h.Assumed) > 0 {
		for _, arm := range [...]value.Value{e.Y, e.Z} {
			if o := h.Assumed[arm.Hash()]; arm.Kind == value.KindUnknown && o != nil && o.Sliced && o.Val.Is(value.Travelled) {
				return arm
			}
		}
	}
	return v
}

// LoseTrack notes that replay can no longer say where v's resources
// are held. It returns the marks for a value that replaces v.
func (h *Heap) LoseTrack(v value.Value) (replacement value.Value) {
	w := Walker{Heap: h, Limit: MaxWalked, Visit: func(v value.Value) {
		if r, ok := v.P.(Resource); ok {
			r.Lose()
		}
		if v.Refers() && v.Kind != value.KindIface {
			replacement.Marks |= value.Mixed
		}
	}}
	w.Walk(v)
	return replacement
}

// A Resource is a handle of the host's that the program is meant to keep.
type Resource interface {
	// Lose notes that replay can no longer say whether the program holds it.
	Lose()
}

// A Holder is a handle or a function value that leads to other values.
type Holder interface{ Held() []value.Value }

// A Func is a function value.
type Func interface{ FuncName() string }

// Clone returns a copy of v that shares no memory with it, with mark applied to its parts.
func (h *Heap) Clone(v value.Value, salt uint64, mark func(value.Value) value.Value) value.Value {
	budget := MaxWalked
	var part func(v value.Value) value.Value
	part = func(v value.Value) value.Value {
		*h.steps++
		if e := v.Expr(token.IF); e != nil && e.Refers() {
			return mark(value.Choice(e.X, value.MapParts(e.Y, part), value.MapParts(e.Z, part)))
		}
		if !v.Refers() {
			return mark(v)
		}
		id := ident.Mix(salt, uint64(budget))
		if budget--; budget > 0 {
			switch p := v.P.(type) {
			case *value.Slice:
				return h.NewSlice(id, value.MapParts(h.Content(p), part), mark(p.Length), mark(p.Length)).Value()
			case *value.Ref:
				return h.NewObject(id, value.MapParts(h.Peek(p), part)).Self.Value()
			}
		}
		return mark(value.Derive(value.SaltMessage, v).With(value.Murky))
	}
	return value.MapParts(v, part)
}
