package replay

import (
	"go/token"
	"slices"
	"strings"

	"github.com/mpivet/mpivet/analyzers/internal/code"
)

// sliceModel covers the functions of slices, sort and maps that lists of
// peers, keys and requests go through.
func sliceModel(name string) model {
	switch name {
	case "slices.Clone":
		return func(t *thread, c *invocation) value { return t.append(value{}, c.args[0]) }
	case "slices.Clip", "slices.Grow":
		return func(t *thread, c *invocation) value { return c.args[0] }
	case "maps.Clone":
		return func(t *thread, c *invocation) value {
			return t.newObject(t.frame.moment(), t.mapOf(c.args[0])).self.value()
		}
	case "slices.Repeat":
		return (*thread).repeatSlice
	case "slices.Concat":
		return listed(func(t *thread, c *invocation, parts []value) (all value) {
			for _, p := range parts {
				all = t.append(all, p)
			}
			return all
		})
	case "slices.Contains", "slices.Index":
		return listed(search)
	case "slices.Max", "slices.Min":
		return listed(func(t *thread, c *invocation, elems []value) (v value) {
			for i, e := range elems {
				if v = extreme(v, e, name == "slices.Max"); i == 0 {
					v = e
				}
			}
			return v
		})
	case "slices.Delete":
		return func(t *thread, c *invocation) value {
			s := t.slice(c.args[0])
			return t.append(s.window(value{}, c.args[1]).value(), s.window(c.args[2], s.length).value())
		}
	case "slices.DeleteFunc":
		return listed(deleteFunc)
	case "slices.Reverse":
		return listed(func(t *thread, c *invocation, elems []value) value {
			slices.Reverse(elems)
			return t.rewrite(c.args[0], elems)
		})
	case "slices.Sort", "sort.Ints", "sort.Strings", "sort.Float64s":
		return listed(sortConstants)
	case "slices.Values", "slices.All", "slices.Backward", "maps.Keys", "maps.Values", "maps.All":
		return func(t *thread, c *invocation) value { return t.native(iterate(name, c.args[0]), c.args[0]) }
	case "slices.Collect", "slices.Sorted", "slices.SortedFunc":
		return (*thread).collect
	}
	return nil
}

// elements returns the elements of the slice v, if replay keeps them apart.
func (t *thread) elements(v value) ([]value, bool) {
	s := t.slice(v.unboxed())
	all := t.content(s)
	if s.length.kind != kInt || int(s.length.n) > all.parts() {
		return nil, false
	}
	return slices.Clone(all.partList()[:s.length.n]), true
}

// listed returns a model that applies f if the elements of the first argument are known one by one.
func listed(f func(t *thread, c *invocation, elems []value) value) model {
	return func(t *thread, c *invocation) value {
		elems, ok := t.elements(c.args[0])
		if !ok {
			t.loseTrack(c.args[0])
			return t.callStandard(c)
		}
		t.readAll(c.args[0])
		return f(t, c, elems)
	}
}

func (t *thread) rewrite(v value, elems []value) value {
	s := t.slice(v).window(value{}, integer(int64(len(elems))))
	t.access(region{span: s}, writing)
	t.fill(s, array(elems...))
	return s.value()
}

func (t *thread) repeatSlice(c *invocation) value {
	s, count := t.slice(c.args[0]), c.args[1]
	n := binary(token.MUL, code.Int64, s.length, count)
	content := uniformArray(t.anyElement(t.content(s)))
	if same(s.length, integer(1)) {
		content = uniformArray(t.content(s).part(0))
	}
	return t.newSlice(t.frame.moment(), content, n, n).value()
}

func search(t *thread, c *invocation, elems []value) value {
	index := integer(-1)
	for i, e := range elems {
		eq := equal(e, c.args[1])
		if eq.kind != kInt {
			return t.callStandard(c)
		}
		if index = index.from(eq); eq.n != 0 {
			index.n = int64(i)
			break
		}
	}
	if c.short == "Contains" {
		return less(integer(-1), index)
	}
	return index
}

func deleteFunc(t *thread, c *invocation, elems []value) value {
	var kept []value
	for _, e := range elems {
		drop := t.callback(c.args[1], string(code.ResultBool), e)
		if drop.kind != kInt || t.halt != running {
			t.loseTrack(c.args[0])
			return t.callStandard(c)
		}
		if drop.isZero() {
			kept = append(kept, e)
		}
	}
	return t.rewrite(c.args[0], kept)
}

func sortConstants(t *thread, c *invocation, elems []value) value {
	if !sortKnown(elems) {
		return t.callStandard(c)
	}
	t.slice(c.args[0]).array.obj.unordered = nil
	t.rewrite(c.args[0], elems)
	return value{}
}

func sortKnown(elems []value) bool {
	if slices.ContainsFunc(elems, func(v value) bool { return !v.isConstant() }) {
		return false
	}
	slices.SortFunc(elems, func(a, b value) int { return int(precedes(b, a) - precedes(a, b)) })
	return true
}

func precedes(a, b value) int64 { return binary(token.LSS, code.Other, a, b).n }

// iterate returns the model of an iterator over a slice or a map.
func iterate(name string, over value) model {
	return func(t *thread, c *invocation) value {
		pairs, loop, ok := t.pairs(name, over)
		defer func() { loop.done = true }()
		if !ok {
			t.mayCall(c.args, t.digest(saltPart, over))
			return value{}
		}
		f := t.frame
		key := f.key
		defer func() { f.key = key }()
		for i, args := range pairs {
			f.key, loop.trips = mix(key, uint64(i)), i // each call is another trip
			more := t.callback(c.args[0], string(code.ResultBool), args...)
			if t.halt != running || !t.decide(more, question{prefer: true, loop: true}) {
				break
			}
		}
		return value{}
	}
}

// pairs returns the arguments that an iterator yields, and the loop that their order is tied to.
func (t *thread) pairs(name string, over value) (pairs [][]value, loop *loopState, ok bool) {
	loop = new(loopState)
	var keys, values []value
	if strings.HasPrefix(name, "maps.") {
		held := t.mapOf(over)
		order := t.mapOrder()
		order.order, ok = loop, held.kind != kUnknown
		for i, k := range entries(held).keys {
			keys, values = append(keys, k.because(order)), append(values, held.part(i).because(order))
		}
	} else {
		values, ok = t.elements(over)
		for i := range values {
			keys = append(keys, integer(int64(i)))
		}
	}
	for i := range keys {
		switch {
		case strings.HasSuffix(name, "Keys"):
			pairs = append(pairs, keys[i:i+1])
		case strings.HasSuffix(name, "Values"):
			pairs = append(pairs, values[i:i+1])
		default:
			pairs = append(pairs, []value{keys[i], values[i]})
		}
	}
	if name == "slices.Backward" {
		slices.Reverse(pairs)
	}
	return pairs, loop, ok
}

func (t *thread) collect(c *invocation) value {
	seq, ok := c.args[0].p.(*closure)
	if !ok {
		return t.callStandard(c)
	}
	list := &t.newObject(t.frame.moment(), value{}).self
	if len(seq.bindings) == 1 && seq.model != nil && t.lengthOf(seq.bindings[0]).kind != kInt {
		n := t.lengthOf(seq.bindings[0])
		return t.newSlice(t.frame.moment(), t.digest(saltPart, seq.bindings[0]), n, n).value()
	}
	t.callback(c.args[0], "", t.native(func(t *thread, yield *invocation) value {
		one := t.newSlice(0, array(yield.args[0]), integer(1), integer(1))
		t.poke(list, t.append(t.peek(list), one.value()))
		return boolean(true)
	}))
	all := t.peek(list)
	if s, ok := all.p.(*slice); ok && c.short != "Collect" {
		s.array.obj.unordered = nil
		if elems, ok := t.elements(all); ok && c.short == "Sorted" && sortKnown(elems) {
			t.rewrite(all, elems)
		}
	}
	return all
}
