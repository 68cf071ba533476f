package replay

import (
	"slices"
	"strings"
)

// A flagVar is a command-line flag that holds a number or a bool. Each run gives
// it one concrete value, so that all that follows from it is concrete too.
type flagVar struct {
	key        uint64
	deflt, val value
	isBool     bool
}

func flagModel(name string) model {
	name, isMethod := strings.CutPrefix(name, "FlagSet.")
	kind, intoVar := strings.CutSuffix(name, "Var")
	switch kind {
	case "Bool", "Int", "Int64", "Uint", "Uint64", "Float64", "Duration", "String":
	case "Parse":
		return nothing
	case "Arg", "Args", "NArg":
		return func(t *thread, c *invocation) value {
			return derive(hashText(name), c.args[boolean(isMethod).n:]...).with(input | natural)
		}
	case "", "Text":
		return func(t *thread, c *invocation) value {
			t.overwrite(c.args[boolean(isMethod).n], unknown(t.frame.site()), false)
			return value{}
		}
	default:
		return nil
	}
	return func(t *thread, c *invocation) value {
		args := c.args[boolean(isMethod).n:]
		target := t.newObject(t.frame.moment(), value{}).self.value()
		if intoVar {
			target, args = args[0], args[1:]
		}
		t.store(target, t.flagValue(kind, args[0].hash(), args[1]))
		return target
	}
}

func (t *thread) flagValue(kind string, key uint64, deflt value) value {
	if kind == "String" || !deflt.isConstant() || deflt.why != nil {
		return derive(key, deflt).with(input)
	}
	i := slices.IndexFunc(t.flags, func(f *flagVar) bool { return f.key == key })
	if i >= 0 {
		return t.flags[i].val
	}
	f := &flagVar{key: key, deflt: deflt, val: deflt, isBool: kind == "Bool"}
	if n, ok := t.choices[key]; ok {
		f.val.n = n
		if kind == "Float64" {
			f.val = value{kind: kFloat, n: n}
		}
	}
	t.flags = append(t.flags, f)
	switch {
	case f.isBool:
		t.offerFlag(f, not(deflt), false)
		return f.val
	case strings.Contains(kind, "nt") && deflt.n > 1:
		// Sizes that leave some ranks with less than others, or with nothing.
		t.offerFlag(f, integer(deflt.n+1), true)
		t.offerFlag(f, integer(1), true)
	}
	f.val.marks |= fromFlag
	return f.val
}

// hintFlag offers values on both sides of a constant that a flag's value is compared with.
func (t *thread) hintFlag(x, constant value) {
	for _, f := range t.flags {
		switch {
		case f.isBool || !same(f.val, x):
		case x.kind == kFloat || constant.kind == kFloat:
			t.offerFlag(f, float(constant.float()+1), false)
			t.offerFlag(f, float(constant.float()/2), false)
		default:
			t.offerFlag(f, integer(constant.n+1), f.deflt.n > constant.n)
			t.offerFlag(f, constant, false)
			if f.deflt.n >= constant.n && constant.n > 1 {
				t.offerFlag(f, integer(constant.n-1), true)
			}
		}
	}
}

// offerFlag adds a run with another value for a flag. An odd value is one that
// the program gives no sign of expecting.
func (t *thread) offerFlag(f *flagVar, v value, odd bool) {
	if !same(v, f.deflt) {
		t.offer(option{key: f.key, choice: v.n, site: mix(f.key, v.hash()), odd: odd, isFlag: true})
	}
}
