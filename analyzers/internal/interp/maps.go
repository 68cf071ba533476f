package interp

import (
	"slices"

	"github.com/mpivet/mpivet/analyzers/internal/code"
	"github.com/mpivet/mpivet/analyzers/internal/memory"
	"github.com/mpivet/mpivet/analyzers/internal/value"
)

// MapOf returns what the map v holds.
func (t *Thread) MapOf(v value.Value) value.Value {
	if v = t.Settle(v); v.IsZero() {
		return v
	}
	held := t.Pointer(v).Obj.Val
	if held.Arms() > 1 && !value.HasEntries(held) { // no case would show more than another
		return value.Derive(value.SaltBlur, held).With(value.Summary | value.InputIf(held.HasInput()))
	}
	return t.Settle(held)
}

func (t *Thread) lookup(m, key value.Value) (v, ok value.Value) {
	held, key := t.MapOf(m), t.Named(key)
	a := value.Entries(held)
	t.Steps += len(a.Keys) / 4
	if key.Arms() > 1 && value.AnyPart(held, value.Value.Refers) {
		key = t.Settle(key)
	}
	i, sure := a.Find(key)
	if l := t.openLoop(); !sure && l != nil && key.HasInput() && value.AnyPart(held, value.Value.Refers) {
		// A parser's table of variables or of setters: each line may name any, so passes take them in turn.
		t.failSweep()
		l.cases = max(l.cases, len(a.Keys))
		found := value.Derive(value.SaltFound, key, a.Keys[l.Trips%len(a.Keys)]).With(value.Input)
		return value.Choice(found, a.Elems[l.Trips%len(a.Keys)], value.Value{}), found
	}
	if !sure && memory.IsTable(held) && (!key.Is(value.Summary) || key.Is(value.Input)) {
		i, sure = t.pick(key, a.Keys, a.Elems), true
	}
	switch {
	case i >= 0:
		return a.Elems[i].Because(key.Why), value.Bool(true).Because(key.Why)
	case sure && held.Kind != value.KindUnknown:
		return value.Value{Why: key.Why}, value.Value{Why: key.Why}
	case held.Kind == value.KindUnknown:
		v = value.Derive(value.SaltPart, held, key).With(held.Marks & value.Input)
	default:
		v = value.Vary(t.AnyElement(held), key)
	}
	return v, value.Derive(value.SaltFound, t.Digest(0, a.Keys...), key, value.MapLength(held)).With((held.Marks | key.Marks) & value.Input)
}

func (t *Thread) update(m, key, v value.Value) {
	if l := t.openLoop(); l != nil && key.Kind == value.KindString && v.Unboxed().Kind == value.KindRef && t.Reading() {
		t.mayBeParsed(t.Pointer(v.Unboxed()), value.Derive(l.site, key))
	}
	if r, ok := v.P.(*value.Ref); ok && key.Is(value.Input) && r.Parent == nil && r.Obj.Val.IsZero() && t.openLoop() != nil {
		t.Set(r.Obj, value.Derive(value.SaltPointee, key).With(value.Input|value.Summary)) // a section that the parser is about to fill
	}
	o := t.Pointer(m).Obj
	held := t.MapOf(m)
	t.Steps += len(value.Entries(held).Keys) / 2
	next, apart := value.WithEntry(held, t.Named(key), v)
	if !apart {
		next = t.Summarize(held, v, key).With(value.InputIf(key.Is(value.Input) && t.Reading()))
	}
	t.Set(o, next)
}

// mayBeParsed makes a variable an input. A parser has put it in a table as it goes, one for each
// section of a file, and replay won't be able to tell those tables apart.
func (t *Thread) mayBeParsed(r *value.Ref, id value.Value) {
	if old := t.Peek(r); old.IsConstant() {
		t.Poke(r, t.Blur(old, id.With(value.Input), value.Value{}))
	}
}

func (t *Thread) delete(m, key value.Value) {
	held := t.MapOf(m)
	a := value.Entries(held)
	switch i, sure := a.Find(key); {
	case held.Kind == value.KindUnknown || !sure:
		t.Set(t.Pointer(m).Obj, t.Summarize(held, value.Value{}, key))
	case i >= 0:
		t.Set(t.Pointer(m).Obj, a.Without(i))
	}
}

// An iterator is an object, so that its position is taken back with a speculation.
// It holds the map or string, and the position.
func (t *Thread) startRange(in *code.Instr, x value.Value) value.Value {
	held := value.Derive(value.SaltPart, x)
	if in.Num != code.String {
		held = t.MapOf(x).Shared()
	}
	return t.NewObject(t.Frame.Moment(), value.Tuple(held, value.Value{}, value.Bool(in.Num != code.String))).Self.Value()
}

// next goes through a map in the order of insertion, and marks what it gives as
// depending on an order that ranks do not share.
func (t *Thread) next(iterator value.Value) value.Value {
	r := t.Pointer(iterator)
	held, at, isMap := r.Obj.Val.Part(0), r.Obj.Val.Part(1), r.Obj.Val.Part(2)
	t.Poke(r.Field(1), value.Add(at, value.Int(1)))
	more := value.Less(at, value.MapLength(held))
	key, v := value.EntryAt(held, at)
	if isMap.IsZero() || t.DeclaredUniform() {
		return value.Tuple(more, key, v)
	}
	order := t.MapOrder()
	return value.Tuple(more, key.Because(order), v.Because(order))
}

func (t *Thread) MapOrder() *value.Origin {
	return &value.Origin{What: "the order of a map, which differs between ranks", At: t.Here(), Order: t.Frame.traversal()}
}

// pick guesses which of the keys of a table an unknown is, and returns its index or -1.
func (t *Thread) pick(key value.Value, keys, elems []value.Value) int {
	var order []int
	for i, k := range keys {
		if t.Possible(value.Equal(k, key)) {
			order = append(order, i)
		}
	}
	if l := t.Frame.loop(); l != nil && len(order) > 0 { // each name of a list is likely to be another
		turn := len(order) - l.Trips%len(order)
		order = slices.Concat(order[turn:], order[:turn])
	}
	for n, i := range order {
		k, isLast := keys[i], n == len(order)-1
		q := Question{Prefer: isLast, Final: isLast, sort: numSorts * k.Hash(), leadsTo: t.base.goal(0, 1)}
		if fn, ok := elems[i].P.(*Closure); ok && t.Resolve(fn.Target).Func != nil {
			q.leadsTo = fn.Func.goal(0, 1)
		}
		if t.Decide(value.Equal(k, key), q) {
			t.NoteName(key, k)
			return i
		}
	}
	return -1
}

// PickElement implements [memory.User].
func (t *Thread) PickElement(table, index value.Value) (value.Value, bool) {
	if index.Kind == value.KindUnknown && !index.Is(value.Summary) && memory.IsTable(table) {
		for i := range table.Parts() {
			if t.Decide(value.Equal(index, value.Int(int64(i))), Question{Prefer: i == table.Parts()-1, sort: numSorts * uint64(i)}) {
				return table.Part(i).Because(index.Why), true
			}
		}
	}
	return value.Value{}, false
}
