package replay

import (
	"slices"
	"strings"

	"github.com/mpivet/mpivet/analyzers/internal/code"
)

// iteratorModel covers the standard library's iterators.
func iteratorModel(name string) model {
	switch name {
	case "slices.Values", "slices.All", "slices.Backward", "maps.Keys", "maps.Values", "maps.All":
		return func(t *thread, c *invocation) value { return t.native(iterate(name, c.args[0]), c.args[0]) }
	case "strings.SplitSeq", "strings.FieldsSeq", "strings.Lines", "bytes.SplitSeq", "bytes.FieldsSeq", "bytes.Lines":
		return func(t *thread, c *invocation) value {
			list := t.digest(hashText(name), c.args...).with(c.args[0].marks & input)
			return t.native(iterate("slices.Values", list), list)
		}
	case "slices.Collect", "slices.Sorted", "slices.SortedFunc", "slices.SortedStableFunc":
		return (*thread).collect
	}
	return nil
}

// A sequence is what an iterator goes through.
type sequence struct {
	length value
	at     func(i int) (key, elem value)
	loop   *loopState // that the order of a map is tied to
}

func (t *thread) sequence(name string, over value) sequence {
	q := sequence{loop: new(loopState)}
	if strings.HasPrefix(name, "maps.") {
		held, order := t.mapOf(over).shared(), t.mapOrder()
		if order.order = q.loop; t.declaredUniform() {
			order = nil
		}
		q.length = mapLength(held)
		q.at = func(i int) (key, elem value) {
			key, elem = entryAt(held, integer(int64(i)))
			return key.because(order), elem.because(order)
		}
		return q
	}
	s := t.slice(over)
	q.length = s.length
	q.at = func(i int) (key, elem value) {
		if key = integer(int64(i)); name == "slices.Backward" {
			key = sub(s.length, integer(int64(i+1)))
		}
		return key, t.load(s.at(key).value())
	}
	return q
}

// iterate returns the model of an iterator over a slice or a map.
func iterate(name string, over value) model {
	return func(t *thread, c *invocation) value {
		q, f := t.sequence(name, over), t.frame
		key := f.key
		defer func() { q.loop.done, f.key = true, key }()
		isShort := q.length.kind == kInt && q.length.n <= maxCopied
		if !isShort && (t.summarizeCalls(c.args[0], t.digest(saltPart, over)) || !t.effect()) {
			return value{}
		}
		for i := 0; t.halt == running; i++ {
			f.key, q.loop.trips = mix(key, uint64(i)), i // each call is another trip
			if !t.goesOn(less(integer(int64(i)), q.length), i) {
				break
			}
			k, elem := q.at(i)
			args := []value{k, elem}
			if strings.HasSuffix(name, "Keys") {
				args = args[:1]
			} else if strings.HasSuffix(name, "Values") {
				args = args[1:]
			}
			if !t.decide(t.callback(c.args[0], string(code.ResultBool), args...), question{prefer: true, loop: true}) {
				break
			}
		}
		return value{}
	}
}

// goesOn decides whether a model's loop makes another trip.
func (t *thread) goesOn(cond value, trips int) bool {
	more := t.decide(cond, question{prefer: trips < guessedTrips, loop: true})
	t.took(int(boolean(more).n), cond)
	return more
}

func (t *thread) collect(c *invocation) value {
	seq, ok := c.args[0].p.(*closure)
	if !ok {
		return t.callStandard(c)
	}
	list := &t.newObject(t.frame.moment(), value{}).self
	if len(seq.bindings) == 1 && seq.model != nil && t.lengthOf(seq.bindings[0]).kind != kInt {
		n, content := t.lengthOf(seq.bindings[0]), t.digest(saltPart, seq.bindings[0])
		if content.why != nil {
			content.marks |= murky // keys may be uniform where values are not
		}
		return t.newSlice(t.frame.moment(), content, n, n).value()
	}
	t.callback(c.args[0], "", t.native(func(t *thread, yield *invocation) value {
		one := t.newSlice(0, array(yield.args[0]), integer(1), integer(1))
		t.poke(list, t.append(t.peek(list), one.value()))
		return boolean(true)
	}))
	all := t.peek(list)
	switch {
	case c.short == "Sorted":
		t.sort(all, ascending)
	case slices.Contains([]string{"SortedFunc", "SortedStableFunc"}, c.short):
		t.sort(all, t.byFunc(c.args[1]))
	}
	return all
}
