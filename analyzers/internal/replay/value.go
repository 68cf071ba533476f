package replay

import "math"

type kind uint8

const (
	kInt       kind = iota // n; with n == 0, the zero value of every type
	kFloat                 // n holds the bits
	kString                // p is a string
	kUnknown               // n is the identity; p is an *expr, or nil
	kAggregate             // p is an *aggregate
	kRef                   // p is a *ref; a map is a ref to its entries
	kSlice                 // p is a *slice
	kIface                 // p is an *iface
	kFunc                  // p is a *closure
	kHandle                // n is the identity; p is a channel, a request or the like
	kLate                  // a constant that depends on the rank or frame; p is the *code.Const
)

// marks say where a value came from and what is known of it.
type marks uint16

const (
	fromRank marks = 1 << iota // computed from Rank or Size
	fromFlag
	counting  // computed from the counter of a loop that may be shortened
	murky     // ranks may or may not agree on it, whatever its identity says
	agreed    // computed from a collective's result
	travelled // computed from what came in any message
	decoded   // computed from that by code that replay can't see

	input   // an unknown that the user picks, so that any value is possible
	natural // an unknown that is not negative
	nonNil
	summary // an unknown that stands for many values

	// An unknown whose identity is a total over its operands, so that their order does not count.
	isSum
	isLeast
	isGreatest

	contagious = fromRank | fromFlag | counting | murky | agreed | travelled | decoded
)

// A value is what a register or a memory location holds on one rank.
type value struct {
	kind  kind
	marks marks
	n     int64
	p     any
	why   *origin // why it may differ between ranks, or nil
}

// An origin is a source of values that differ between ranks.
type origin struct {
	what  string // completes "depends on"
	at    *place
	order *loopState // the loop in whose order a map's entries come
	from  *request   // the receive from AnySource that gave the value
	// outside says that it is beyond the program, like a file or a clock.
	outside bool
}

// ordering reports whether the value still depends on the order of a map.
func (o *origin) ordering() bool { return o != nil && o.order != nil && !o.order.done }

// An iface is a value with its dynamic type.
type iface struct {
	typ *typ
	val value
	at  *place // where it was boxed
}

func integer(n int64) value { return value{n: n} }

func boolean(b bool) value {
	if b {
		return value{n: 1}
	}
	return value{}
}

func float(f float64) value {
	if f == 0 {
		return value{}
	}
	return value{kind: kFloat, n: int64(math.Float64bits(f))}
}

func text(s string) value {
	if s == "" {
		return value{}
	}
	return value{kind: kString, p: s}
}

func unknown(id uint64) value { return value{kind: kUnknown, n: int64(id)} }

func handle(id uint64, p any) value { return value{kind: kHandle, n: int64(id), p: p} }

func tuple(vs ...value) value { return value{kind: kAggregate, p: &aggregate{elems: vs}} }

func array(vs ...value) value {
	return value{kind: kAggregate, p: &aggregate{elems: vs, isArray: true}}
}

// derive returns an unknown function, named by salt, of the values.
func derive(salt uint64, vs ...value) value {
	out := value{kind: kUnknown}
	for _, v := range vs {
		salt = mix(salt, v.hash())
		out = out.from(v)
	}
	out.n = int64(salt)
	return out
}

// from returns v as computed from source.
func (v value) from(source value) value {
	v.marks |= source.marks & contagious
	return v.because(source.why)
}

// because adds a reason for v to differ between ranks, and keeps the more telling one.
func (v value) because(why *origin) value {
	if why != nil && (v.why == nil || why.ordering() || v.why.order != nil && !v.why.ordering()) {
		v.why = why
	}
	return v
}

func (v value) with(m marks) value {
	v.marks |= m
	return v
}

func (v value) is(m marks) bool { return v.marks&m != 0 }

func (v value) isZero() bool { return v.kind == kInt && v.n == 0 }

// isConstant reports whether v is a known number, bool or string.
func (v value) isConstant() bool { return v.kind <= kString }

// refers reports whether v leads to memory or to state of the runtime.
func (v value) refers() bool { return v.kind >= kRef }

func (v value) float() float64 {
	if v.kind == kFloat {
		return math.Float64frombits(uint64(v.n))
	}
	return float64(v.n)
}

func (v value) text() string {
	s, _ := v.p.(string)
	return s
}

// unboxed returns the value inside an interface, or v.
func (v value) unboxed() value {
	if box, ok := v.p.(*iface); ok {
		return box.val.because(v.why)
	}
	return v
}

// hash returns v's identity, which ranks that computed v alike have in common.
func (v value) hash() uint64 {
	switch p := v.p.(type) {
	case string:
		return hashText(p)
	case *aggregate:
		return p.hash()
	case *ref:
		return p.hash()
	case *slice:
		return mix(mix(p.array.hash(), p.offset.hash()), p.length.hash())
	case *iface:
		return mix(hashText(p.typ.ID()), p.val.hash())
	case *closure:
		return p.id
	}
	if v.kind == kUnknown || v.kind == kHandle {
		return uint64(v.n)
	}
	return mix(uint64(v.kind), uint64(v.n))
}

// same reports whether a and b are known to be equal.
func same(a, b value) bool {
	switch {
	case a.kind != b.kind:
		return false
	case a.kind == kHandle:
		return a.p == b.p
	case a.kind <= kFloat || a.kind == kUnknown:
		return a.n == b.n
	}
	return a.p == b.p || a.hash() == b.hash()
}

func mix(a, b uint64) uint64 {
	h := (a ^ 0x9e3779b97f4a7c15) * 0xbf58476d1ce4e5b9
	h = (h ^ h>>29 + b) * 0x94d049bb133111eb
	return h ^ h>>32
}

// hashText is FNV-1a: findings must not vary from run to run, so it has no seed.
func hashText(s string) uint64 {
	h := uint64(14695981039346656037)
	for i := range len(s) {
		h = (h ^ uint64(s[i])) * 1099511628211
	}
	return h
}

// Salts for unknowns that no instruction names.
const (
	saltPart = iota + 1000
	saltBlur
	saltLen
	saltCap
	saltPointee
	saltFound
	saltMessage
	saltWorld
	saltBackground
)
