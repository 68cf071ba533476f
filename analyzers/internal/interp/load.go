package interp

import (
	"github.com/mpivet/mpivet/analyzers/internal/code"
	"github.com/mpivet/mpivet/analyzers/internal/value"
)

// Load reads through the pointer p as the program does.
func (t *Thread) Load(p value.Value) value.Value {
	r := t.Pointer(p)
	t.Access(value.Region{At: r}, Reading)
	v := t.Peek(r).Shared().Because(p.Why)
	if o := r.Obj.Unordered; o != nil && t.Frame.loop() != nil && !v.Why.Ordering() {
		v = v.Because(&value.Origin{What: o.What, At: o.At, Order: t.Frame.traversal()})
	}
	return v
}

// Store writes through the pointer p as the program does.
func (t *Thread) Store(p, v value.Value) {
	r := t.Pointer(p)
	t.Access(value.Region{At: r}, Writing)
	if r.Obj.Unordered = nil; t.Tracing && (!r.InList() || v.Is(value.FromRank) || v.Kind == value.KindInt && v.N < 0) {
		t.NoteStore(r, v, t.Here(), t.Frame.Moment())
	}
	// A list is being filled in the order of a map, rather than updated by key or added to.
	if r.IsElem && v.Why.Ordering() && !p.Why.Ordering() && !t.Peek(r).Why.Ordering() {
		r.Obj.Unordered = v.Why
	}
	t.Poke(r, t.Frame.stamp(v, v.Kind == value.KindFloat || r.IsElem && v.Kind == value.KindInt))
}

// loadAs is Load for a value of a known sort. A number in a list that a loop goes through is data,
// and no setting, unless the list is as short as the extents of a grid, or as a list of sizes to try.
func (t *Thread) loadAs(p value.Value, num code.Num) value.Value {
	v := t.Load(p)
	if r, ok := p.P.(*value.Ref); ok && r.Via != nil && r.Via.Row != 0 && num.IsFloat() && v.Kind == value.KindUnknown && !v.Is(value.Travelled) {
		v = value.Derive(r.Via.Row, v).With(v.Marks & value.Summary) // each process has its own row
	}
	if r, ok := p.P.(*value.Ref); ok && v.Is(value.Input) && v.Why == nil && num != code.String && t.openLoop() == nil {
		for inRecord := !num.IsInt() && !num.IsFloat(); r != nil; r, inRecord = r.Parent, true {
			if r.Via != nil && (r.Via.Length.Kind != value.KindInt || r.Via.Length.N > 3 || inRecord && r.Via.Length.Is(value.Settings)) && t.Frame.loop() != nil {
				v.Marks &^= value.Input
			}
		}
	}
	return v
}

// loadDirectly reads a plain field or element without making its address, which is most of what programs do.
// It reports false, and leaves the two instructions to their usual way, if anything more must be seen to.
func (t *Thread) loadDirectly(addr *code.Instr, into *value.Value) bool {
	regs := t.Frame.regs
	if addr.Args[0] < 0 {
		return false
	}
	x := &regs[addr.Args[0]]
	r, _ := x.P.(*value.Ref)
	index, why := addr.N, x.Why
	if addr.Op == code.IndexAddr {
		s, ok := x.P.(*value.Slice)
		i := t.get(addr.Args[1])
		if !ok || s.Row != 0 || i.Kind|s.Offset.Kind|s.Length.Kind != value.KindInt || i.N < 0 || i.N >= s.Length.N || i.Is(value.Counting) {
			return false
		}
		r, index, why = s.Array, s.Offset.N+i.N, value.Value{Why: i.Why}.Because(why).Why
	}
	if r == nil || r.Obj.Watchers > 0 || r.Obj.Unordered != nil {
		return false
	}
	all := &r.Obj.Val
	if r.Parent != nil {
		all = new(t.Peek(r))
	}
	a, ok := all.P.(*value.Aggregate)
	if !ok || index < 0 || index >= int64(len(a.Elems)) || all.Why != nil || a.Elems[index].Is(value.Input) {
		return false
	}
	if *into = a.Elems[index]; into.Kind == value.KindAggregate {
		into.Shared()
	}
	if why != nil {
		*into = into.Because(why)
	}
	return true
}
