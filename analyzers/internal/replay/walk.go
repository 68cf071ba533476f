package replay

import "go/token"

// A walker visits all that can be reached from some values, each object once.
type walker struct {
	t     *thread
	seen  map[*object]bool
	limit int // of objects
	// visit sees each value that is not an aggregate.
	visit func(value)
	// enter, if set, sees each object before its content.
	enter func(*object)
}

// maxWalked bounds a walk that only summarizes what it finds.
const maxWalked = 64

func (w *walker) walk(v value) {
	w.t.steps++
	if a, ok := v.p.(*aggregate); ok {
		for _, e := range a.elems {
			w.walk(e)
		}
		for _, k := range a.keys {
			w.walk(k)
		}
		w.walk(a.rest)
		return
	}
	w.visit(v)
	switch p := v.p.(type) {
	case *ref:
		w.object(p.obj)
	case *slice:
		w.visit(p.length)
		w.object(p.array.obj)
	case *iface:
		w.walk(p.val)
	case *closure:
		for _, b := range p.bindings {
			w.walk(b)
		}
	case *valueContext:
		w.walk(p.val)
		w.walk(p.parent)
	case *channel:
		for _, m := range p.queue {
			w.walk(m.val)
		}
	case *expr:
		if p.op == token.IF {
			w.walk(p.y)
			w.walk(p.z)
		}
	case nil:
		if o := w.t.assumed[v.hash()]; v.kind == kUnknown && o != nil {
			w.object(o)
		}
	}
}

func (w *walker) object(o *object) {
	if w.seen[o] || len(w.seen) >= w.limit {
		return
	}
	if w.seen == nil {
		w.seen = map[*object]bool{}
	}
	w.seen[o] = true
	if w.enter != nil {
		w.enter(o)
	}
	w.walk(o.val)
}

// digest returns an unknown that depends on all that the values hold or point to,
// but not on where that is.
func (t *thread) digest(salt uint64, vs ...value) value {
	out := unknown(salt)
	for _, v := range vs {
		out = t.digestOne(out, v, 3)
	}
	return out
}

func (t *thread) digestOne(out, v value, depth int) value {
	t.steps++
	out = out.from(v)
	switch p := v.p.(type) {
	case *aggregate:
		sum := out
		for i, e := range p.elems {
			salt := uint64(i)
			if p.keys != nil {
				salt = p.keys[i].hash()
			}
			part := t.digestOne(unknown(salt), e, depth)
			sum.n += part.n * boolean(!e.isZero()).n
			sum = sum.from(part)
		}
		return t.digestOne(sum, p.rest, depth)
	case *iface:
		return t.digestOne(out, p.val, depth)
	case *ref:
		if depth > 0 {
			return t.digestOne(out, t.peek(p), depth-1)
		}
	case *slice:
		if depth > 0 {
			return t.digestOne(derive(saltLen, out, p.length), t.content(p), depth-1)
		}
	case *closure:
		out.n += int64(hashText(p.name))
	default:
		if o := t.assumed[v.hash()]; v.kind == kUnknown && o != nil && depth > 0 && o.val.hash() != derive(saltPointee, v).hash() {
			return t.digestOne(out, o.val, depth-1)
		}
		return derive(saltPart, out, v)
	}
	return out
}

// loseTrack notes that replay can no longer say where v's requests and
// communicators are held. It returns the marks for a value that replaces v.
func (t *thread) loseTrack(v value) (replacement value) {
	w := walker{t: t, limit: maxWalked, visit: func(v value) {
		switch p := v.p.(type) {
		case *request:
			p.lost = true
		case *comm:
			p.lost = true
		}
		if v.refers() && v.kind != kIface {
			replacement.marks |= murky
		}
	}}
	w.walk(v)
	return replacement
}

// reachable returns the requests and communicators that the rank's variables,
// or the extra values, still lead to.
func (t *thread) reachable(extra ...value) map[any]bool {
	found := map[any]bool{}
	w := walker{t: t, limit: 1 << 20, visit: func(v value) {
		switch p := v.p.(type) {
		case *request:
			found[p] = true
		case *comm:
			found[p.member] = true
		}
	}}
	for _, o := range t.globals {
		w.object(o)
	}
	for _, o := range t.assumed {
		w.object(o)
	}
	for _, other := range t.threads {
		extra = append(extra, other.args...)
		for f := other.frame; f != nil; f = f.parent {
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
