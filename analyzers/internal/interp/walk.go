package interp

import (
	"go/token"

	"github.com/mpivet/mpivet/analyzers/internal/ident"
	"github.com/mpivet/mpivet/analyzers/internal/value"
)

// A walker visits all that can be reached from some values, each object once.
type walker struct {
	t     *Thread
	seen  map[*value.Object]bool
	limit int // of objects
	// visit sees each value that is not an aggregate.
	visit func(value.Value)
	// enter, if set, sees each object before its content.
	enter func(*value.Object)
}

// MaxWalked bounds a walk that only summarizes what it finds.
const MaxWalked = 64

func (w *walker) walk(v value.Value) {
	w.t.Steps++
	if a, ok := v.P.(*value.Aggregate); ok {
		for _, e := range a.Elems {
			w.walk(e)
		}
		for _, k := range a.Keys {
			w.walk(k)
		}
		w.walk(a.Rest)
		return
	}
	w.visit(v)
	switch p := v.P.(type) {
	case *value.Ref:
		w.object(p.Obj)
	case *value.Slice:
		w.visit(p.Length)
		w.object(p.Array.Obj)
	case *value.Iface:
		w.walk(p.Val)
	case *Closure:
		for _, b := range p.Bindings {
			w.walk(b)
		}
	case Proxy:
		for _, held := range p.Held() {
			w.walk(held)
		}
	case *channel:
		for _, m := range p.queue {
			w.walk(m.val)
		}
	case *value.Expr:
		if p.Op == token.IF {
			w.walk(p.Y)
			w.walk(p.Z)
		}
	case nil:
		if o := w.t.Assumed[v.Hash()]; v.Kind == value.KindUnknown && o != nil {
			w.object(o)
		}
	}
}

func (w *walker) object(o *value.Object) {
	if w.seen[o] || len(w.seen) >= w.limit {
		return
	}
	if w.seen == nil {
		w.seen = map[*value.Object]bool{}
	}
	w.seen[o] = true
	if w.enter != nil {
		w.enter(o)
	}
	w.walk(o.Val)
}

// Digest returns an unknown that depends on all that the values hold or point to,
// but not on where that is. It is an input if they hold one.
func (t *Thread) Digest(salt uint64, vs ...value.Value) value.Value {
	out := value.Unknown(salt)
	t.sawInput = false
	for _, v := range vs {
		out = t.digestOne(out, v, 3)
	}
	if t.sawInput {
		out.Marks |= value.Input
	}
	return out
}

func (t *Thread) digestOne(out, v value.Value, depth int) value.Value {
	t.Steps++
	out, t.sawInput = out.From(v), t.sawInput || v.HasInput()
	switch p := v.P.(type) {
	case *value.Aggregate:
		sum := out
		for i, e := range p.Elems {
			salt := uint64(i)
			if p.Keys != nil {
				salt = p.Keys[i].Hash()
			}
			part := t.digestOne(value.Unknown(salt), e, depth)
			sum.N += part.N * value.Bool(!e.IsZero()).N
			sum = sum.From(part)
		}
		return t.digestOne(sum, p.Rest, depth)
	case *value.Iface:
		return t.digestOne(out, p.Val, depth)
	case *value.Ref:
		if depth > 0 {
			return t.digestOne(out, t.Peek(p), depth-1)
		}
	case *value.Slice:
		if depth > 0 {
			return t.digestOne(value.Derive(value.SaltLen, out, p.Length), t.Content(p), depth-1)
		}
	case *Closure:
		out.N += int64(ident.Text(p.Name))
	default:
		switch o := t.Assumed[v.Hash()]; {
		case v.Kind != value.KindUnknown || o == nil || depth == 0:
		case o.Sliced && o.Val.Is(value.Travelled): // as the ranks that have received it see it
			return t.digestOne(out, t.Slice(v).Value(), depth)
		case o.Val.Hash() != value.Derive(value.SaltPointee, v).Hash():
			return t.digestOne(out, o.Val, depth-1)
		}
		return value.Derive(value.SaltPart, out, v)
	}
	return out
}

// LoseTrack notes that replay can no longer say where v's resources
// are held. It returns the marks for a value that replaces v.
func (t *Thread) LoseTrack(v value.Value) (replacement value.Value) {
	w := walker{t: t, limit: MaxWalked, visit: func(v value.Value) {
		if r, ok := v.P.(Resource); ok {
			r.Lose()
		}
		if v.Refers() && v.Kind != value.KindIface {
			replacement.Marks |= value.Mixed
		}
	}}
	w.walk(v)
	return replacement
}

// Reachable returns the resources that the rank's variables,
// or the extra values, still lead to.
func (t *Thread) Reachable(extra ...value.Value) map[Resource]bool {
	found := map[Resource]bool{}
	w := walker{t: t, limit: 1 << 20, visit: func(v value.Value) {
		if r, ok := v.P.(Resource); ok {
			found[r] = true
		}
	}}
	for _, o := range t.globals {
		w.object(o)
	}
	for _, o := range t.Assumed {
		w.object(o)
	}
	for _, other := range t.Threads {
		extra = append(extra, other.args...)
		for f := other.Frame; f != nil; f = f.Parent {
			extra = append(extra, f.regs...)
			for _, d := range f.defers {
				extra = append(extra, d.args...)
			}
		}
	}
	for _, v := range extra {
		w.walk(v)
	}
	return found
}
