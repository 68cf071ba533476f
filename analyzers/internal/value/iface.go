package value

import (
	"go/token"
	"go/types"

	"github.com/mpivet/mpivet/analyzers/internal/code"
	"github.com/mpivet/mpivet/analyzers/internal/ident"
)

// An Iface is a value with its dynamic type.
type Iface struct {
	Type *code.Type
	Val  Value
	At   *code.Place // where it was boxed
	// Tracked, if not nil, is the host's, which hears what type switches and assertions make of the value.
	Tracked any

	hash   uint64
	weight int
}

// maxWeight bounds how many values an interface may hold, counting a shared one each time.
const maxWeight = 1 << 10

// Box returns v as an interface. A value that shares its parts over and over becomes an unknown,
// since all that looks into it would take time exponential in its size.
func Box(of *code.Type, v Value, at *code.Place) Value {
	box := &Iface{Type: of, Val: v.Shared(), At: at, weight: 1}
	AnyPart(v, func(part Value) bool {
		if inner, ok := part.P.(*Iface); ok {
			box.weight += inner.weight
		}
		return false
	})
	if box.weight > maxWeight {
		return Derive(SaltBlur, v).With(Murky | NonNil)
	}
	return Value{Kind: KindIface, P: box, Why: v.Why}
}

// Unboxed returns the value inside an interface, or v.
func (v Value) Unboxed() Value {
	if box, ok := v.P.(*Iface); ok {
		return box.Val.Because(v.Why)
	}
	return v
}

// HasType returns whether x, an interface, holds the type, and its value if so.
func HasType(x Value, want *code.Type) (v, ok Value) {
	isNil := want.Kind == code.KindBasic && want.Basic == types.UntypedNil
	box, boxed := x.P.(*Iface)
	switch {
	case isNil:
		return x, Equal(x, Value{})
	case x.IsZero():
		return x, x
	case boxed && box.Tracked != nil && want.Kind == code.KindStruct: // its type arguments are those of its interface
		v, ok = x.Unboxed(), Bool(box.Type.Named == want.Named)
	case !boxed || want.Generic || box.Type.Generic:
		return x.Unboxed(), Derive(ident.Text(want.ID()), x)
	case want.Kind == code.KindInterface:
		v, ok = x, Bool(box.Type.Implements(want))
	default:
		v, ok = x.Unboxed(), Bool(box.Type.ID() == want.ID())
	}
	if ok.IsZero() {
		v = Value{}
	}
	return v, ok.Because(x.Why)
}

// HasCode reports whether v, a case of it or its first item is a function or may have methods.
func HasCode(v Value) bool {
	if s, ok := v.P.(*Slice); ok {
		return AnyPart(s.Array.Obj.Val.Part(0), func(v Value) bool { return v.Kind == KindFunc || v.Kind == KindIface })
	}
	e := v.Expr(token.IF)
	return v.Kind == KindFunc || v.Kind == KindIface || e != nil && (HasCode(e.Y) || HasCode(e.Z))
}

// Wrapping returns an error with an identity that is not nil, and wraps those among from.
func Wrapping(id uint64, from ...Value) Value {
	v := Unknown(id).With(NonNil)
	if wraps(from, 0) > maxWrapped {
		from = nil
	}
	v.P = &Expr{Op: token.ELLIPSIS, X: Tuple(from...)}
	return v
}

// maxWrapped bounds the errors inside one, which may share them over and over.
const maxWrapped = 64

func wraps(errs []Value, n int) int {
	for _, err := range errs {
		if e, ok := err.Unboxed().P.(*Expr); ok && n <= maxWrapped {
			if n++; e.Op == token.IF {
				n = wraps([]Value{e.Y, e.Z}, n)
			} else if e.Op == token.ELLIPSIS {
				n = wraps(e.X.PartList(), n)
			}
		}
	}
	return n
}
