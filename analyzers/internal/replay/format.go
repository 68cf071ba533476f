package replay

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mpivet/mpivet/analyzers/internal/code"
)

// printModel covers formatting and logging, which read their operands and call their String methods.
func printModel(name string) model {
	method := name[strings.LastIndex(name, ".")+1:]
	switch {
	case name == "T.Run" || name == "B.Run":
		return func(t *thread, c *invocation) value {
			t.callback(c.args[2], "", c.args[0])
			return boolean(true)
		}
	case !isPrint(method):
		return nil
	}
	return func(t *thread, c *invocation) value {
		var operands value
		if last := c.args[len(c.args)-1]; last.kind == kSlice {
			if !slices.ContainsFunc(c.args, func(v value) bool { return strings.Contains(v.text(), "%p") || strings.Contains(v.text(), "%T") }) {
				t.readAll(last)
			}
			operands = t.content(t.slice(last))
		}
		for i := range operands.parts() {
			t.callStringer(operands.part(i))
		}
		switch name {
		case "Errorf":
			return t.newError(operands.partList()...)
		case "Sprintf":
			return t.sprintf(c.args[0], operands)
		case "Sprint", "Sprintln", "Appendf":
			return t.digest(hashText(name), c.args...)
		}
		return value{}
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

func (t *thread) callStringer(v value) {
	box, ok := v.p.(*iface)
	if !ok || box.val.isZero() || t.frame.fn.Label == "String" {
		return
	}
	if m := t.method(box.typ, box.val, "String"); m.target != nil && m.target.fn != nil {
		t.callMethod(v, "String", &invocation{results: string(code.ResultScalar)})
	}
}

// sprintf formats integers and strings, of which tags and keys are made.
func (t *thread) sprintf(format, operands value) value {
	sum := t.digest(saltPart, format, operands)
	if sum.why != nil && strings.Contains(format.text(), "%T") {
		sum.marks |= murky
	}
	var args []any
	for _, v := range operands.partList() {
		box, _ := v.p.(*iface)
		switch {
		case box == nil || !box.val.isConstant() || len(box.typ.Methods) > 0:
			return sum
		case box.typ.Num == code.String:
			args = append(args, box.val.text())
		case box.typ.Num.IsInt():
			args = append(args, box.val.n)
		default:
			return sum
		}
	}
	if format.kind != kString {
		return sum
	}
	return text(fmt.Sprintf(format.text(), args...)).from(sum)
}
