package stdlib

import (
	"go/token"
	"slices"
	"strings"

	"github.com/mpivet/mpivet/analyzers/internal/code"
	"github.com/mpivet/mpivet/analyzers/internal/interp"
	"github.com/mpivet/mpivet/analyzers/internal/value"
)

// sliceModel covers the functions of slices and maps that lists of
// peers, keys and requests go through.
func sliceModel(name string) interp.Model {
	switch name {
	case "slices.Clone":
		return func(t *interp.Thread, c *interp.Invocation) value.Value { return t.Append(value.Value{}, c.Args[0]) }
	case "slices.Clip":
		return func(t *interp.Thread, c *interp.Invocation) value.Value { return c.Args[0] }
	case "slices.Grow":
		return grow
	case "maps.Clone":
		return func(t *interp.Thread, c *interp.Invocation) value.Value {
			return t.NewObject(t.Frame.Moment(), t.MapOf(c.Args[0])).Self.Value()
		}
	case "slices.Repeat":
		return repeatSlice
	case "slices.Concat":
		return listed(func(t *interp.Thread, c *interp.Invocation, parts []value.Value) (all value.Value) {
			for _, p := range parts {
				all = t.Append(all, p)
			}
			return all
		})
	case "slices.Contains", "slices.Index", "slices.ContainsFunc", "slices.IndexFunc":
		return func(t *interp.Thread, c *interp.Invocation) value.Value {
			if found, ok := searchOwn(t, c); ok {
				return found
			}
			return listed(search)(t, c)
		}
	case "slices.Max", "slices.Min":
		return listed(func(t *interp.Thread, c *interp.Invocation, elems []value.Value) (v value.Value) {
			for i, e := range elems {
				if v = value.Extreme(v, e, name == "slices.Max"); i == 0 {
					v = e
				}
			}
			return v
		})
	case "slices.Delete":
		return func(t *interp.Thread, c *interp.Invocation) value.Value {
			s := t.Slice(c.Args[0])
			return t.Append(s.Window(value.Value{}, c.Args[1]).Value(), s.Window(c.Args[2], s.Length).Value())
		}
	case "slices.DeleteFunc":
		return deleteFunc
	case "slices.Reverse":
		return listed(func(t *interp.Thread, c *interp.Invocation, elems []value.Value) value.Value {
			slices.Reverse(elems)
			return rewrite(t, c.Args[0], elems)
		})
	}
	return nil
}

// listed returns a model that applies f if the elements of the first argument are known one by one.
func listed(f func(t *interp.Thread, c *interp.Invocation, elems []value.Value) value.Value) interp.Model {
	return func(t *interp.Thread, c *interp.Invocation) value.Value {
		elems, ok := t.Elements(c.Args[0])
		if !ok {
			t.LoseTrack(c.Args[0])
			return callStandard(t, c)
		}
		readAll(t, c.Args[0])
		return f(t, c, elems)
	}
}

func rewrite(t *interp.Thread, v value.Value, elems []value.Value) value.Value {
	s := t.Slice(v).Window(value.Value{}, value.Int(int64(len(elems))))
	t.Access(value.Region{Span: s}, interp.Writing)
	t.Fill(s, value.Array(elems...))
	return s.Value()
}

func repeatSlice(t *interp.Thread, c *interp.Invocation) value.Value {
	s, count := t.Slice(c.Args[0]), c.Args[1]
	n := value.Binary(token.MUL, code.Int64, s.Length, count)
	content := value.UniformArray(t.AnyElement(t.Content(s)))
	if value.Same(s.Length, value.Int(1)) {
		content = value.UniformArray(t.Content(s).Part(0))
	}
	return t.NewSlice(t.Frame.Moment(), content, n, n).Value()
}

// searchOwn is a search of a process's own unknown data by a function.
func searchOwn(t *interp.Thread, c *interp.Invocation) (value.Value, bool) {
	s := t.Slice(c.Args[0])
	if !strings.HasSuffix(c.Short, "Func") || t.HoldsRefs(s) || t.Content(s).Part(0).Kind != value.KindUnknown {
		return value.Value{}, false
	}
	readAll(t, c.Args[0])
	passes := t.Callback(c.Args[1], string(code.ResultBool), t.AnyElement(t.Content(s)))
	return value.Derive(value.SaltFound, passes, s.Length).With(value.Summary), passes.Kind == value.KindUnknown && passes.IsOwn()
}

func search(t *interp.Thread, c *interp.Invocation, elems []value.Value) value.Value {
	index := value.Int(-1)
	for i, e := range elems {
		eq := value.Equal(e, c.Args[1])
		if strings.HasSuffix(c.Short, "Func") {
			eq = t.Callback(c.Args[1], string(code.ResultBool), e)
		}
		if eq.Kind != value.KindInt {
			return callStandard(t, c)
		}
		if index = index.From(eq); eq.N != 0 {
			index.N = int64(i)
			break
		}
	}
	if strings.HasPrefix(c.Short, "Contains") {
		return value.Less(value.Int(-1), index)
	}
	return index
}

func deleteFunc(t *interp.Thread, c *interp.Invocation) value.Value {
	drops := func(e value.Value) value.Value { return t.Callback(c.Args[1], string(code.ResultBool), e) }
	if elems, known := t.Elements(c.Args[0]); known {
		return filter(t, c.Args[0], elems, func(i int) value.Value { return drops(elems[i]) })
	}
	s := t.Slice(c.Args[0])
	return thinOut(t, s, drops(t.AnyElement(t.Content(s))))
}

// filter drops elements of a list. Where it can't tell which, a list of pointers keeps them, and so what they lead to.
func filter(t *interp.Thread, list value.Value, elems []value.Value, drops func(i int) value.Value) value.Value {
	var kept []value.Value
	var doubt value.Value
	for i, e := range elems {
		drop := drops(i)
		if drop.Kind != value.KindInt {
			doubt = value.Derive(value.SaltLen, doubt, drop)
		}
		if drop.Kind != value.KindInt || drop.N == 0 {
			kept = append(kept, e)
		}
	}
	if s := t.Slice(list); !doubt.IsZero() && !t.HoldsRefs(s) {
		return thinOut(t, s, doubt)
	}
	out := t.Slice(rewrite(t, list, kept))
	out.Length = out.Length.From(doubt)
	return out.Value()
}

// thinOut returns some of the elements of a slice.
func thinOut(t *interp.Thread, s *value.Slice, by value.Value) value.Value {
	t.Access(value.Region{Span: s}, interp.Writing)
	n := value.Derive(value.SaltLen, s.Length, by).With(value.Natural)
	return t.NewSlice(t.Frame.Moment(), value.UniformArray(t.AnyElement(t.Content(s))), n, n).Value()
}

// grow is slices.Grow. A slice that may have room enough is taken to have it.
func grow(t *interp.Thread, c *interp.Invocation) value.Value {
	s := t.Slice(c.Args[0])
	needed := value.Add(s.Length, t.Number(c.Args[1]))
	if !s.Capacity.IsZero() && !value.Before(s.Capacity, needed, 1) {
		return c.Args[0]
	}
	return t.NewSlice(t.Frame.Moment(), t.Content(s), s.Length, needed).Value()
}
