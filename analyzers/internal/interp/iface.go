package interp

import (
	"slices"

	"github.com/mpivet/mpivet/analyzers/internal/code"
	"github.com/mpivet/mpivet/analyzers/internal/value"
)

func (t *Thread) box(v value.Value, of *code.Type) value.Value {
	if of.Kind == code.KindInterface || of.Kind == code.KindParam {
		return v // boxed already, or of a type that is not known
	}
	var at *code.Place
	if t.Frame.Func.Pkg == t.home {
		at = t.Here()
	}
	return value.Box(of, v, at)
}

func (t *Thread) typeAssert(in *code.Instr, x value.Value) value.Value {
	v, ok := value.HasType(t.Settle(x), t.typ(in.Types[0]))
	if ok.IsZero() && in.Flags&code.CommaOk == 0 {
		t.Die()
	} else if box, boxed := x.P.(*value.Iface); boxed && box.Tracked != nil && !ok.IsZero() {
		t.Host.Examined(t, box, true)
	}
	return commaOk(in)(v, ok)
}

// typeSwitch returns the index of the case, or -1, and then the value for each case and the default.
func (t *Thread) typeSwitch(in *code.Instr, x value.Value) value.Value {
	x = t.Settle(x)
	out := slices.Repeat([]value.Value{x}, len(in.Types)+2)
	out[0] = value.Int(-1).Because(x.Why)
	for i, index := range slices.Backward(in.Types) {
		v, ok := value.HasType(x, t.typ(index))
		if in.Results[i] != code.ResultBoxed {
			out[i+1] = v
		}
		if ok.Kind != value.KindInt {
			out[0] = value.Derive(t.Frame.Site(), x)
		} else if ok.N != 0 {
			out[0] = value.Int(int64(i)).Because(x.Why)
		}
	}
	if box, boxed := x.P.(*value.Iface); boxed && box.Tracked != nil {
		t.Host.Examined(t, box, !value.Same(out[0], value.Int(-1)) || in.Flags&code.HasDefault != 0)
	}
	return value.Tuple(out...)
}

// A BoundMethod is a method with its receiver. If viaInterface, the receiver is
// an embedded interface, in which the search must go on.
type BoundMethod struct {
	Target       *Target
	receiver     value.Value
	typeArgs     []*code.Type
	viaInterface bool
}

// Method finds the method of the value v of a type, in it or in its embedded fields.
func (t *Thread) Method(of *code.Type, v value.Value, name string) BoundMethod {
	type candidate struct {
		typ  *code.Type
		val  func() value.Value
		addr func() value.Value // nil if it has no address
	}
	level := []candidate{{of, func() value.Value { return v }, nil}}
	for range 8 {
		var next []candidate
		for _, c := range level {
			if c.typ.Kind == code.KindPointer && c.typ.Named == "" && c.typ.Elem != nil {
				pointer := c.val
				c = candidate{c.typ.Elem, func() value.Value { return t.Peek(t.Pointer(pointer())).Shared() }, pointer}
			}
			if c.typ.Kind == code.KindInterface && slices.Contains(c.typ.Names, name) {
				return BoundMethod{Target: new(Target), receiver: c.val(), viaInterface: true}
			}
			if !slices.Contains(c.typ.Methods, name) {
				continue
			}
			m := t.Resolve(t.target(c.typ.Named + "." + name))
			if m.Func != nil || m.Hosted != nil || m.Model != nil || len(c.typ.Embedded) == 0 {
				receiver := c.val
				if c.addr != nil && (m.Func == nil || m.Func.PtrRecv) {
					receiver = c.addr
				}
				return BoundMethod{Target: m, receiver: receiver(), typeArgs: c.typ.Args}
			}
			for _, i := range c.typ.Embedded {
				field := candidate{c.typ.Fields[i], func() value.Value { return c.val().Part(i) }, nil}
				if c.addr != nil {
					field.addr = func() value.Value { return t.Pointer(c.addr()).Field(i).Value() }
				}
				next = append(next, field)
			}
		}
		level = next
	}
	return BoundMethod{}
}
