package stdlib

import (
	"cmp"
	"go/token"
	"slices"
	"strings"

	"github.com/mpivet/mpivet/analyzers/internal/code"
	"github.com/mpivet/mpivet/analyzers/internal/ident"
	"github.com/mpivet/mpivet/analyzers/internal/interp"
	"github.com/mpivet/mpivet/analyzers/internal/memory"
	"github.com/mpivet/mpivet/analyzers/internal/value"
)

// splitters compute the functions that cut a constant text into parts.
var splitters = map[string]func(args []value.Value) []string{
	"strings.Split":  func(a []value.Value) []string { return strings.Split(a[0].Text(), a[1].Text()) },
	"strings.Fields": func(a []value.Value) []string { return strings.Fields(a[0].Text()) },
	"strings.Lines":  func(a []value.Value) []string { return slices.Collect(strings.Lines(a[0].Text())) },
}

func allConstant(args []value.Value) bool {
	return !slices.ContainsFunc(args, func(v value.Value) bool { return !v.IsConstant() })
}

// textList returns the parts as a slice, or from itself if they are too many. They are computed from it.
func textList(t *interp.Thread, parts []string, from value.Value) value.Value {
	if len(parts) > memory.MaxCopied {
		return from.With(value.Input)
	}
	elems := make([]value.Value, len(parts))
	for i, p := range parts {
		elems[i] = value.Text(p).From(from)
	}
	n := value.Int(int64(len(parts))).From(from)
	return t.NewSlice(t.Frame.Moment(), value.Array(elems...), n, n).Value()
}

// textModel computes what a parser does to constant text.
func textModel(name string) interp.Model {
	var compute func(t *interp.Thread, a []value.Value, from value.Value) value.Value
	switch split := splitters[name]; {
	case strings.HasSuffix(name, "Seq") && !strings.HasPrefix(name, "slices."), strings.HasSuffix(name, ".Lines"):
		return textIterator
	case split != nil:
		compute = func(t *interp.Thread, a []value.Value, from value.Value) value.Value {
			return textList(t, split(a), from)
		}
	case name == "cmp.Or":
		return firstSet
	case name == "strings.TrimSpace":
		compute = func(_ *interp.Thread, a []value.Value, from value.Value) value.Value {
			return value.Text(strings.TrimSpace(a[0].Text())).From(from)
		}
	case name == "strings.Cut":
		compute = func(_ *interp.Thread, a []value.Value, from value.Value) value.Value {
			before, after, found := strings.Cut(a[0].Text(), a[1].Text())
			return value.Tuple(value.Text(before).From(from), value.Text(after).From(from), value.Bool(found).From(from))
		}
	default:
		return nil
	}
	return func(t *interp.Thread, c *interp.Invocation) value.Value {
		if splitters[name] != nil {
			c.Args[0] = defaultText(t, c.Args[0])
		}
		if allConstant(c.Args) {
			return compute(t, c.Args, value.Derive(ident.Text(name), c.Args...))
		}
		return callStandard(t, c)
	}
}

// defaultText returns what a text that the user may set is by default, in the first runs.
func defaultText(t *interp.Thread, v value.Value) value.Value {
	for e := v.Expr(token.IF); e != nil && v.HasInput() && e.Y.IsConstant() != e.Z.IsConstant(); e = v.Expr(token.IF) {
		if fallback := cmp.Or(e.Y.Text(), e.Z.Text()); fallback == "" {
			break
		}
		if v = e.Z; t.Decide(e.X, interp.Question{Prefer: e.Y.IsConstant(), Final: true}) {
			v = e.Y
		}
		if v.IsConstant() {
			v.Marks |= value.FromSetting
		}
	}
	return t.DefaultText(v)
}

// firstSet is cmp.Or.
func firstSet(t *interp.Thread, c *interp.Invocation) (first value.Value) {
	all, known := t.Elements(c.Args[0])
	if !known {
		return callStandard(t, c)
	}
	for i, v := range slices.Backward(all) {
		switch isZero := value.Equal(v, value.Value{}); {
		case i == len(all)-1 || isZero.IsZero():
			first = v
		case isZero.Kind != value.KindInt:
			first = t.Join(first, v, isZero, true)
		}
	}
	return first
}

// succeeds returns the results of a call that parses input, with a guess that it does not fail. To merge both
// ways would make each setting depend on all errors before it. Only a loop must be able to reach the input's end.
func succeeds(t *interp.Thread, c *interp.Invocation, name string, results value.Value) value.Value {
	consumes := hasPrefix(name, []string{"Scan", "Fscan", "Read", "Decode"}) && !readsFile(c)
	if !t.Whole || !hasPrefix(name, []string{"Parse", "Atoi", "Sscan", "Unmarshal"}) && (!consumes || t.Frame.Repeats()) {
		return results
	}
	return c.Shape(func(letter byte, i int) value.Value {
		v := results
		if len(c.Results) > 1 {
			v = results.Part(i)
		}
		fine := interp.Question{Prefer: true, Assumed: true, Final: t.ErrorEndsJob(c)}
		switch {
		case letter == code.ResultError && t.Decide(value.Equal(v, value.Value{}), fine):
			return value.Value{}
		case letter == code.ResultError:
			return v.With(value.NonNil)
		case c.Short == "Scanner.Scan":
			return value.Bool(t.Decide(v, fine))
		}
		return v
	})
}
