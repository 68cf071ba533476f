package stdlib

import (
	"strings"

	"github.com/mpivet/mpivet/analyzers/internal/ident"
	"github.com/mpivet/mpivet/analyzers/internal/interp"
	"github.com/mpivet/mpivet/analyzers/internal/value"
)

func flagModel(name string) interp.Model {
	name, isMethod := strings.CutPrefix(name, "FlagSet.")
	kind, intoVar := strings.CutSuffix(name, "Var")
	switch kind {
	case "Bool", "Int", "Int64", "Uint", "Uint64", "Float64", "Duration", "String":
	case "Parse":
		return nothing
	case "Arg", "Args", "NArg":
		return func(t *interp.Thread, c *interp.Invocation) value.Value {
			return value.Derive(ident.Text(name), c.Args[value.Bool(isMethod).N:]...).With(value.Input | value.Natural)
		}
	case "", "Text":
		return func(t *interp.Thread, c *interp.Invocation) value.Value {
			overwrite(t, c.Args[value.Bool(isMethod).N], value.Unknown(t.Frame.Site()).With(value.Input), false)
			return value.Value{}
		}
	case "Func", "BoolFunc":
		return func(t *interp.Thread, c *interp.Invocation) value.Value {
			// A default says more than what the function leaves after any number of calls.
			if text := value.Unknown(t.Frame.Moment()).With(value.Input); t.Speculating > 0 || t.Decide(text, interp.Question{}) {
				t.MayCall(c.Args, value.Derive(value.SaltPart, text).With(value.Input))
			}
			return value.Value{}
		}
	default:
		return nil
	}
	return func(t *interp.Thread, c *interp.Invocation) value.Value {
		args := c.Args[value.Bool(isMethod).N:]
		target := t.NewObject(t.Frame.Moment(), value.Value{}).Self.Value()
		if intoVar {
			target, args = args[0], args[1:]
		}
		t.Store(target, t.FlagValue(kind, args[0].Hash(), args[1]))
		return target
	}
}
