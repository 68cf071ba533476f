package replay

import (
	"go/token"
	"slices"
	"strings"

	"github.com/mpivet/mpivet/analyzers/internal/code"
)

// sliceModel covers the functions of slices and maps that lists of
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
	case "slices.Contains", "slices.Index", "slices.ContainsFunc", "slices.IndexFunc":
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
		return (*thread).deleteFunc
	case "slices.Reverse":
		return listed(func(t *thread, c *invocation, elems []value) value {
			slices.Reverse(elems)
			return t.rewrite(c.args[0], elems)
		})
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
		if strings.HasSuffix(c.short, "Func") {
			eq = t.callback(c.args[1], string(code.ResultBool), e)
		}
		if eq.kind != kInt {
			return t.callStandard(c)
		}
		if index = index.from(eq); eq.n != 0 {
			index.n = int64(i)
			break
		}
	}
	if strings.HasPrefix(c.short, "Contains") {
		return less(integer(-1), index)
	}
	return index
}

func (t *thread) deleteFunc(c *invocation) value {
	drops := func(e value) value { return t.callback(c.args[1], string(code.ResultBool), e) }
	elems, known := t.elements(c.args[0])
	var kept []value
	for _, e := range elems {
		drop := drops(e)
		if known = known && drop.kind == kInt; drop.isZero() {
			kept = append(kept, e)
		}
	}
	if known {
		return t.rewrite(c.args[0], kept)
	}
	s := t.slice(c.args[0])
	t.access(region{span: s}, writing)
	each := t.anyElement(t.content(s))
	n := derive(saltLen, s.length, drops(each)).with(natural)
	return t.newSlice(t.frame.moment(), uniformArray(each), n, n).value()
}
