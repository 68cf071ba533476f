package replay

import (
	"go/types"
	"slices"

	"github.com/mpivet/mpivet/analyzers/internal/code"
)

func (t *thread) box(v value, of *typ) value {
	if of.Kind == code.KindInterface || of.Kind == code.KindParam {
		return v // boxed already, or of a type that is not known
	}
	box := &iface{typ: of, val: v}
	if t.frame.fn.Pkg == t.unit.Package {
		box.at = t.here()
	}
	return value{kind: kIface, p: box, why: v.why}
}

// hasType returns whether x, an interface, holds the type, and its value if so.
func hasType(x value, want *typ) (v, ok value) {
	isNil := want.Kind == code.KindBasic && want.Basic == types.UntypedNil
	box, boxed := x.p.(*iface)
	switch {
	case isNil:
		return x, equal(x, value{})
	case x.isZero():
		return x, x
	case !boxed || want.Generic || box.typ.Generic:
		return x.unboxed(), derive(hashText(want.ID()), x)
	case want.Kind == code.KindInterface:
		v, ok = x, boolean(box.typ.Implements(want))
	default:
		v, ok = x.unboxed(), boolean(box.typ.ID() == want.ID())
	}
	if ok.isZero() {
		v = value{}
	}
	return v, ok.because(x.why)
}

func (t *thread) typeAssert(in *code.Instr, x value) value {
	v, ok := hasType(t.settle(x), t.typ(in.Types[0]))
	if ok.isZero() && in.Flags&code.CommaOk == 0 {
		t.die()
	}
	return commaOk(in)(v, ok)
}

// typeSwitch returns the index of the case, or -1, and then the value for each case and the default.
func (t *thread) typeSwitch(in *code.Instr, x value) value {
	x = t.settle(x)
	out := slices.Repeat([]value{x}, len(in.Types)+2)
	out[0] = integer(-1).because(x.why)
	for i, index := range slices.Backward(in.Types) {
		v, ok := hasType(x, t.typ(index))
		if in.Results[i] != code.ResultBoxed {
			out[i+1] = v
		}
		if ok.kind != kInt {
			out[0] = derive(t.frame.site(), x)
		} else if ok.n != 0 {
			out[0] = integer(int64(i)).because(x.why)
		}
	}
	return tuple(out...)
}

// A boundMethod is a method with its receiver. If viaInterface, the receiver is
// an embedded interface, in which the search must go on.
type boundMethod struct {
	target       *target
	receiver     value
	typeArgs     []*typ
	viaInterface bool
}

// method finds the method of the value v of a type, in it or in its embedded fields.
func (t *thread) method(of *typ, v value, name string) boundMethod {
	type candidate struct {
		typ  *typ
		val  func() value
		addr func() value // nil if it has no address
	}
	level := []candidate{{of, func() value { return v }, nil}}
	for range 8 {
		var next []candidate
		for _, c := range level {
			if c.typ.Kind == code.KindPointer && c.typ.Named == "" && c.typ.Elem != nil {
				pointer := c.val
				c = candidate{c.typ.Elem, func() value { return t.peek(t.pointer(pointer())).shared() }, pointer}
			}
			if c.typ.Kind == code.KindInterface && slices.Contains(c.typ.Names, name) {
				return boundMethod{target: new(target), receiver: c.val(), viaInterface: true}
			}
			if !slices.Contains(c.typ.Methods, name) {
				continue
			}
			m := t.resolve(t.target(c.typ.Named + "." + name))
			if m.fn != nil || m.call != nil || m.model != nil || len(c.typ.Embedded) == 0 {
				receiver := c.val
				if c.addr != nil && (m.fn == nil || m.fn.PtrRecv) {
					receiver = c.addr
				}
				return boundMethod{target: m, receiver: receiver(), typeArgs: c.typ.Args}
			}
			for _, i := range c.typ.Embedded {
				field := candidate{c.typ.Fields[i], func() value { return c.val().part(i) }, nil}
				if c.addr != nil {
					field.addr = func() value { return t.pointer(c.addr()).field(i).value() }
				}
				next = append(next, field)
			}
		}
		level = next
	}
	return boundMethod{}
}
