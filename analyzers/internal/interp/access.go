package interp

import (
	"github.com/mpivet/mpivet/analyzers/internal/memory"
	"github.com/mpivet/mpivet/analyzers/internal/value"
)

// A Use is something that a program does with memory.
type Use struct {
	Verb   string
	Writes bool
}

var (
	Reading = Use{"read", false}
	Writing = Use{"written", true}
)

// Access tells the host of a use of memory that it watches.
func (t *Thread) Access(r value.Region, u Use) {
	if o := r.Object(); o != nil && o.Watchers > 0 {
		if t.sweep != nil && t.sweep.strict && !t.Host.Harmless(t, r, u) {
			t.failSweep() // it can't tell which elements
		}
		t.Host.Accessed(t, r, u)
	}
}

// Release uses memory that the program gives up, with all that it points to.
func (t *Thread) Release(v value.Value, verb string) {
	u := Use{verb, true}
	if v = v.Unboxed(); !t.Owes() {
		return
	}
	if s, ok := v.P.(*value.Slice); ok && s.Array.Obj.Source == value.Made && !t.HoldsRefs(s) {
		t.Access(value.Region{Span: s.Window(value.Value{}, s.Capacity)}, u)
		return
	}
	var objects []*value.Object
	w := memory.Walker{Heap: &t.Heap, Limit: 4, Visit: func(value.Value) {}, Enter: func(o *value.Object) { objects = append(objects, o) }}
	w.Walk(v)
	for _, o := range objects {
		t.Access(value.Region{At: &o.Self}, u)
	}
}

// Reachable returns the resources that the rank's variables,
// or the extra values, still lead to.
func (t *Thread) Reachable(extra ...value.Value) map[memory.Resource]bool {
	found := map[memory.Resource]bool{}
	w := memory.Walker{Heap: &t.Heap, Limit: 1 << 20, Visit: func(v value.Value) {
		if r, ok := v.P.(memory.Resource); ok {
			found[r] = true
		}
	}}
	for _, o := range t.globals {
		w.Object(o)
	}
	for _, o := range t.Assumed {
		w.Object(o)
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
		w.Walk(v)
	}
	return found
}
