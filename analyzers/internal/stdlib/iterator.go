package stdlib

import (
	"go/token"
	"slices"
	"strings"

	"github.com/mpivet/mpivet/analyzers/internal/code"
	"github.com/mpivet/mpivet/analyzers/internal/ident"
	"github.com/mpivet/mpivet/analyzers/internal/interp"
	"github.com/mpivet/mpivet/analyzers/internal/memory"
	"github.com/mpivet/mpivet/analyzers/internal/value"
)

// iteratorModel covers the standard library's iterators.
func iteratorModel(name string) interp.Model {
	switch name {
	case "slices.Values", "slices.All", "slices.Backward", "maps.Keys", "maps.Values", "maps.All":
		return func(t *interp.Thread, c *interp.Invocation) value.Value {
			return t.Native(iterate(name, c.Args[0], value.Value{}), c.Args[0])
		}
	case "slices.Chunk":
		return func(t *interp.Thread, c *interp.Invocation) value.Value {
			return t.Native(iterate(name, c.Args[0], t.Number(c.Args[1])), c.Args...)
		}
	case "iter.Pull", "iter.Pull2":
		return pull
	case "slices.AppendSeq":
		return func(t *interp.Thread, c *interp.Invocation) value.Value {
			all := *c
			all.Args = c.Args[1:]
			return t.Append(c.Args[0], collect(t, &all))
		}
	case "slices.Collect", "slices.Sorted", "slices.SortedFunc", "slices.SortedStableFunc":
		return collect
	}
	return nil
}

// A sequence is what an iterator goes through.
type sequence struct {
	length value.Value
	at     func(i int) (key, elem value.Value)
	loop   *value.Traversal // that the order of a map is tied to
}

func sequenceOf(t *interp.Thread, name string, over, chunk value.Value) sequence {
	q := sequence{loop: new(value.Traversal)}
	if strings.HasPrefix(name, "maps.") {
		held, order := t.MapOf(over).Shared(), t.MapOrder()
		if order.Order = q.loop; t.DeclaredUniform() {
			order = nil
		}
		q.length = value.MapLength(held)
		q.at = func(i int) (key, elem value.Value) {
			key, elem = value.EntryAt(held, value.Int(int64(i)))
			return key.Because(order), elem.Because(order)
		}
		return q
	}
	s := t.Slice(over)
	if name == "slices.Chunk" {
		q.length = value.Binary(token.QUO, code.Int64, value.Add(s.Length, value.Sub(chunk, value.Int(1))), chunk)
		q.at = func(i int) (key, elem value.Value) {
			from := value.Binary(token.MUL, code.Int64, chunk, value.Int(int64(i)))
			part := s.Window(from, value.Extreme(value.Add(from, chunk), s.Length, false))
			part.Capacity = part.Length
			return key, part.Value()
		}
		return q
	}
	q.length = s.Length
	q.at = func(i int) (key, elem value.Value) {
		if key = value.Int(int64(i)); name == "slices.Backward" {
			key = value.Sub(s.Length, value.Int(int64(i+1)))
		}
		return key, t.Load(s.At(key).Value())
	}
	return q
}

// iterate returns the model of an iterator over a slice or a map.
func iterate(name string, over, chunk value.Value) interp.Model {
	return func(t *interp.Thread, c *interp.Invocation) value.Value {
		q, f := sequenceOf(t, name, over, chunk), t.Frame
		key := f.Key
		defer func() { q.loop.Done, f.Key = true, key }()
		isShort := q.length.Kind == value.KindInt && q.length.N <= memory.MaxCopied
		if !isShort && (t.SummarizeCalls(c.Args[0], t.Digest(value.SaltPart, over)) || !t.Effect()) {
			return value.Value{}
		}
		for i := 0; t.Halt == interp.Running; i++ {
			f.Key, q.loop.Trips = ident.Mix(key, uint64(i)), i // each call is another trip
			if i == 2*memory.MaxCopied {                       // the rest of a long list is left out
				t.Doubt()
				t.Loosen("replay has skipped trips of a long loop before it")
				break
			}
			if !goesOn(t, value.Less(value.Int(int64(i)), q.length), i) {
				break
			}
			k, elem := q.at(i)
			args := []value.Value{k, elem}
			if strings.HasSuffix(name, "Keys") {
				args = args[:1]
			} else if strings.HasSuffix(name, "Values") || name == "slices.Chunk" {
				args = args[1:]
			}
			if !t.Decide(t.Callback(c.Args[0], string(code.ResultBool), args...), interp.Question{Prefer: true, Loop: true}) {
				break
			}
		}
		return value.Value{}
	}
}

// goesOn decides whether a model's loop makes another trip.
func goesOn(t *interp.Thread, cond value.Value, trips int) bool {
	more := t.Decide(cond, interp.Question{Prefer: trips < interp.GuessedTrips, Loop: true})
	t.Took(int(value.Bool(more).N), cond)
	return more
}

func collect(t *interp.Thread, c *interp.Invocation) value.Value {
	seq, ok := c.Args[0].P.(*interp.Closure)
	if !ok {
		return callStandard(t, c)
	}
	list := &t.NewObject(t.Frame.Moment(), value.Value{}).Self
	if len(seq.Bindings) == 1 && seq.Model != nil && t.LengthOf(seq.Bindings[0]).Kind != value.KindInt {
		n, content := t.LengthOf(seq.Bindings[0]), t.Digest(value.SaltPart, seq.Bindings[0])
		if content.Why != nil {
			content.Marks |= value.Murky // keys may be uniform where values are not
		}
		return t.NewSlice(t.Frame.Moment(), content, n, n).Value()
	}
	t.Callback(c.Args[0], "", t.Native(func(t *interp.Thread, yield *interp.Invocation) value.Value {
		one := t.NewSlice(0, value.Array(yield.Args[0]), value.Int(1), value.Int(1))
		t.Poke(list, t.Append(t.Peek(list), one.Value()))
		return value.Bool(true)
	}))
	all := t.Peek(list)
	switch {
	case c.Short == "Sorted":
		sortSlice(t, all, ascending)
	case slices.Contains([]string{"SortedFunc", "SortedStableFunc"}, c.Short):
		sortSlice(t, all, byFunc(t, c.Args[1]))
	}
	return all
}

// textIterator stands in for an iterator over the parts of a text, or over anything else
// that the standard library knows and replay does not.
func textIterator(t *interp.Thread, c *interp.Invocation) value.Value {
	c.Args[0] = defaultText(t, c.Args[0])
	list := t.Digest(ident.Text(c.Name), c.Args...)
	if split := splitters[c.Pkg+"."+strings.TrimSuffix(c.Short, "Seq")]; split != nil && allConstant(c.Args) {
		list = textList(t, split(c.Args), list)
	}
	return t.Native(iterate("slices.Values", list, value.Value{}), list)
}

// pull is iter.Pull. It runs the sequence to its end at once if that is short and has no effects.
// Otherwise all that the two functions give is murky.
func pull(t *interp.Thread, c *interp.Invocation) value.Value {
	const most = 64
	queue, effects := &t.NewObject(t.Frame.Moment(), value.Value{}).Self, t.Effects
	known := c.Args[0].Kind == value.KindFunc && !t.Speaks(c.Args[0])
	if known {
		t.Callback(c.Args[0], "", t.Native(func(t *interp.Thread, yield *interp.Invocation) value.Value {
			n := t.Peek(queue.Field(0))
			if known = known && n.Kind == value.KindInt && n.N < most; known {
				t.Poke(queue.Field(2+int(n.N)), value.Tuple(append(slices.Clone(yield.Args), value.Bool(true))...))
				t.Poke(queue.Field(0), value.Int(n.N+1))
			}
			return value.Bool(known)
		}))
	}
	if known = known && t.Peek(queue.Field(0)).Kind == value.KindInt; t.Effects != effects || t.Speaks(c.Args[0]) {
		known = false
		t.GoBlind()
	}
	next := func(t *interp.Thread, call *interp.Invocation) value.Value {
		taken := t.Peek(queue.Field(1))
		if !known || taken.Kind != value.KindInt {
			return t.MurkyResults(call)
		}
		t.Poke(queue.Field(1), value.Int(taken.N+1))
		return t.Peek(queue.Field(2 + int(taken.N))).Shared()
	}
	return value.Tuple(t.Native(next), t.Native(nothing))
}
