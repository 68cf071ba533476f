// Package op holds the operations of reductions and the kernels that apply them
// to memory.
//
// Kernels are plain Go loops. Where the processor has vector instructions, the
// commonest ones hand whole blocks to assembly that gives the same values.
package op

import (
	"fmt"
	"hash/fnv"
	"reflect"

	"github.com/mpivet/mpivet/runtime/internal/errs"
	"github.com/mpivet/mpivet/runtime/internal/layout"
)

// A Kernel sets each element of dst to the combination of those of a and b,
// where a stands for the lower ranks. All three have one length, and dst may be
// a or b.
type Kernel func(dst, a, b []byte)

// An Op is an associative operation on the types that it suits.
type Op struct {
	name    string
	hash    uint64
	domain  string // what it suits, for errors
	kernels [reflect.Complex128 + 1]Kernel

	located bool // kernels are for pairs of a value and a rank, by the value's kind

	// A user's operation has one kernel, for one layout.
	user    Kernel
	layout  layout.ID
	unit    int
	invalid error
}

// The built-in operations. Their kernels are set in kernels.go.
var (
	Sum    = builtin("Sum", "numbers")
	Prod   = builtin("Prod", "numbers")
	Min    = builtin("Min", "integers and floats")
	Max    = builtin("Max", "integers and floats")
	And    = builtin("And", "bools")
	Or     = builtin("Or", "bools")
	BitAnd = builtin("BitAnd", "integers")
	BitOr  = builtin("BitOr", "integers")
	BitXor = builtin("BitXor", "integers")
	MinLoc = builtin("MinLoc", "Loc values")
	MaxLoc = builtin("MaxLoc", "Loc values")
)

func builtin(name, domain string) *Op {
	return &Op{name: name, hash: hash(name), domain: domain}
}

// New returns a user's operation. If it cannot be used, Bind says why.
func New[T any](name string, combine func(a, b T) T) *Op {
	t := reflect.TypeFor[T]()
	o := &Op{name: fmt.Sprintf("NewOp(%q)", name), domain: t.String(), unit: int(t.Size())}
	o.hash = hash(fmt.Sprint(o.name, o.unit))
	o.layout, o.invalid = layout.Of(t)
	if combine == nil {
		o.invalid = fmt.Errorf("its function is nil")
	}
	o.user = func(dst, a, b []byte) {
		d, x, y := typed[T](dst, a, b)
		for i := range d {
			d[i] = combine(x[i], y[i])
		}
	}
	return o
}

func hash(s string) uint64 {
	h := fnv.New64a()
	h.Write([]byte(s))
	return h.Sum64()
}

// String returns the operation as its user wrote it: Sum, or NewOp("name").
func (o *Op) String() string { return o.name }

// Hash returns a number that is equal for the same operation on every rank.
func (o *Op) Hash() uint64 { return o.hash }

// Commutes reports whether ranks may be combined in any order.
func (o *Op) Commutes() bool { return o == nil || o.user == nil }

// Bind returns the kernel for elements of type elem, which is nil for text, and
// layout id. unit is the size in bytes of what it combines at a time. Errors wrap
// ErrArgument.
func (o *Op) Bind(elem reflect.Type, id layout.ID) (kernel Kernel, unit int, err error) {
	unit = id.Size()
	switch {
	case o == nil:
		return nil, 0, fmt.Errorf("%w: the zero Op; use one such as Sum, or NewOp", errs.ErrArgument)
	case o.invalid != nil:
		return nil, 0, fmt.Errorf("%w: %v cannot be used: %v", errs.ErrArgument, o, o.invalid)
	case elem == nil:
		return nil, 0, fmt.Errorf("%w: %v works on %s, not on strings", errs.ErrArgument, o, o.domain)
	case o.user != nil:
		if id == o.layout && (o.unit > 0 || unit == 0) {
			kernel, unit = o.user, o.unit
		}
	default:
		if kind := o.kindOf(elem, id); int(kind) < len(o.kernels) {
			kernel = o.kernels[kind]
		}
	}
	if kernel == nil {
		return nil, 0, fmt.Errorf("%w: %v works on %s, not on %v", errs.ErrArgument, o, o.domain, elem)
	}
	return kernel, max(unit, 1), nil
}

// Builtin returns what Bind would for a built-in operation on numbers or bools of a kind, and otherwise nil.
func (o *Op) Builtin(kind reflect.Kind) Kernel {
	if o == nil || o.located || int(kind) >= len(o.kernels) {
		return nil
	}
	return o.kernels[kind]
}

// kindOf returns the index in o.kernels for an element.
func (o *Op) kindOf(elem reflect.Type, id layout.ID) reflect.Kind {
	if o.located {
		return locatedKinds[id]
	}
	return elem.Kind()
}
