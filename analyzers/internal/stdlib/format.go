package stdlib

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mpivet/mpivet/analyzers/internal/code"
	"github.com/mpivet/mpivet/analyzers/internal/ident"
	"github.com/mpivet/mpivet/analyzers/internal/interp"
	"github.com/mpivet/mpivet/analyzers/internal/value"
)

// printModel covers formatting and logging, which read their operands and call their String methods.
func printModel(name string) interp.Model {
	method := name[strings.LastIndex(name, ".")+1:]
	switch {
	case name == "T.Run" || name == "B.Run":
		return func(t *interp.Thread, c *interp.Invocation) value.Value {
			t.Callback(c.Args[2], "", c.Args[0])
			return value.Bool(true)
		}
	case name == "Logger.Enabled":
		return func(t *interp.Thread, c *interp.Invocation) value.Value {
			v := value.Unknown(t.Digest(value.SaltPart, c.Args[0], c.Args[2]).Hash())
			return v.Because(&value.Origin{What: "the level of each rank's logger", At: t.Here()})
		}
	case !isPrint(method):
		return nil
	}
	return func(t *interp.Thread, c *interp.Invocation) value.Value {
		var operands value.Value
		if last := c.Args[len(c.Args)-1]; last.Kind == value.KindSlice {
			if !slices.ContainsFunc(c.Args, func(v value.Value) bool { return strings.Contains(v.Text(), "%p") || strings.Contains(v.Text(), "%T") }) {
				readAll(t, last)
			}
			operands = t.Content(t.Slice(last))
		}
		for i := range operands.Parts() {
			callStringer(t, operands.Part(i))
		}
		switch name {
		case "Errorf":
			return t.NewError(operands.PartList()...)
		case "Sprintf":
			return sprintf(t, c.Args[0], operands)
		case "Sprint", "Sprintln", "Appendf":
			return t.Digest(ident.Text(name), c.Args...)
		}
		return value.Value{}
	}
}

func isPrint(name string) bool {
	for _, prefix := range []string{"Print", "Fprint", "Sprint", "Error", "Log", "Info", "Debug", "Warn"} {
		if strings.HasPrefix(name, prefix) && name != "Logger" {
			return true
		}
	}
	return false
}

func callStringer(t *interp.Thread, v value.Value) {
	box, ok := v.P.(*value.Iface)
	if !ok || box.Val.IsZero() || t.Frame.Func.Label == "String" {
		return
	}
	if m := t.Method(box.Type, box.Val, "String"); m.Target != nil && m.Target.Func != nil {
		t.CallMethod(v, "String", &interp.Invocation{Results: string(code.ResultScalar)})
	}
}

// sprintf formats integers and strings, of which tags and keys are made.
func sprintf(t *interp.Thread, format, operands value.Value) value.Value {
	sum := t.Digest(value.SaltPart, format, operands)
	if sum.Why != nil && strings.Contains(format.Text(), "%T") {
		sum.Marks |= value.Murky
	}
	var args []any
	for _, v := range operands.PartList() {
		box, _ := v.P.(*value.Iface)
		switch {
		case box == nil || !box.Val.IsConstant() || len(box.Type.Methods) > 0:
			return sum
		case box.Type.Num == code.String:
			args = append(args, box.Val.Text())
		case box.Type.Num.IsInt():
			args = append(args, box.Val.N)
		default:
			return sum
		}
	}
	if format.Kind != value.KindString {
		return sum
	}
	return value.Text(fmt.Sprintf(format.Text(), args...)).From(sum)
}
