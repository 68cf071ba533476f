package value

import (
	"math"
	"slices"

	"github.com/mpivet/mpivet/analyzers/internal/code"
	"github.com/mpivet/mpivet/analyzers/internal/ident"
)

type Kind uint8

const (
	KindInt       Kind = iota // n; with n == 0, the zero value of every type
	KindFloat                 // n holds the bits
	KindString                // p is a string
	KindUnknown               // n is the identity; p is an *expr, or nil
	KindAggregate             // p is an *aggregate
	KindRef                   // p is a *ref; a map is a ref to its entries
	KindSlice                 // p is a *slice
	KindIface                 // p is an *iface
	KindFunc                  // n is the identity; p is the interpreter's closure
	KindHandle                // n is the identity; p is a channel, a request or the like
	KindLate                  // a constant that depends on the rank or frame; p is the *code.Const
)

// Marks say where a value came from and what is known of it.
type Marks uint32

const (
	FromRank Marks = 1 << iota // computed from Rank or Size
	FromSetting
	Counting  // computed from the counter of a loop that may be shortened
	Guessed   // set on a way that a doubtful guess chose
	Mixed     // computed from something that differs between ranks only in part, by code that replay has not followed
	untold    // computed from something that replay knows nothing of
	Agreed    // computed from a collective's result
	Travelled // computed from what came in any message
	Decoded   // computed from that by code that replay can't see

	Input   // an unknown that the user picks, so that any value is possible
	Natural // an unknown that is not negative
	NonNil
	Summary // an unknown that stands for many values

	// An unknown whose identity is a total over its operands, so that their order does not count.
	isSum
	isLeast
	isGreatest

	// Murky says that ranks may or may not agree on a value, whatever its identity says.
	Murky = Mixed | untold
	// Settings are the marks of the settings that a value is computed from. Several may share one.
	Settings Marks = 0xffff << 16

	Contagious = FromRank | FromSetting | Counting | Guessed | Murky | Agreed | Travelled | Decoded | Settings
)

// A Value is what a register or a memory location holds on one rank.
type Value struct {
	Kind  Kind
	Marks Marks
	N     int64
	P     any
	Why   *Origin // why it may differ between ranks, or nil
}

// An Origin is a source of values that differ between ranks.
type Origin struct {
	What   string // completes "depends on"
	At     *code.Place
	Order  *Traversal // the loop in whose order a map's entries come
	Source any        // what a model knows of it, such as the receive that gave the value
	// Outside says that it is beyond the program, like a file or a clock.
	Outside bool
	// Team says that the value is what some ranks have agreed on. Others may well have the same.
	Team bool
	// Message says that the value has merely come from another rank.
	Message bool
	// Polled says that the value tells whether something has happened yet.
	Polled bool
	// Regrouped says that the value is the length of groups put end to end, which may be the same on all ranks.
	Regrouped bool
}

// Name returns what the origin is, with its line unless that is plain or one of those already named.
func (o *Origin) Name(named ...*code.Place) string {
	at := o.At
	for _, other := range named {
		at = at.Unless(other)
	}
	if o.What == OwnRank {
		return o.What
	}
	return o.What + at.Phrase(" (%s)")
}

// OwnRank is the origin of a rank's number.
const OwnRank = "Rank()"

// A Traversal is how far one execution of a loop has come.
type Traversal struct {
	Trips int // finished so far
	Done  bool
}

// Ordering reports whether the value still depends on the order of a map.
func (o *Origin) Ordering() bool { return o != nil && o.Order != nil && !o.Order.Done }

func Int(n int64) Value { return Value{N: n} }

// Literal returns a constant that names no function or variable. Its parts are among the earlier ones.
func Literal(c *code.Const, earlier []Value) Value {
	switch c.Kind {
	case code.ConstInt:
		return Int(c.Int)
	case code.ConstFloat:
		return Float(c.Float)
	case code.ConstString:
		return Text(c.Text)
	case code.ConstOpaque:
		return Unknown(ident.Text(c.Text))
	case code.ConstStruct, code.ConstArray:
		a := &Aggregate{IsArray: c.Kind == code.ConstArray}
		for _, op := range c.Elems {
			a.Elems = append(a.Elems, earlier[^op])
		}
		return Value{Kind: KindAggregate, P: a}
	}
	return Value{}
}

func Bool(b bool) Value {
	if b {
		return Value{N: 1}
	}
	return Value{}
}

func Float(f float64) Value {
	if f == 0 {
		return Value{}
	}
	return Value{Kind: KindFloat, N: int64(math.Float64bits(f))}
}

func Text(s string) Value {
	if s == "" {
		return Value{}
	}
	return Value{Kind: KindString, P: s}
}

func Unknown(id uint64) Value { return Value{Kind: KindUnknown, N: int64(id)} }

func Handle(id uint64, p any) Value { return Value{Kind: KindHandle, N: int64(id), P: p} }

func Tuple(vs ...Value) Value { return Value{Kind: KindAggregate, P: &Aggregate{Elems: vs}} }

func Array(vs ...Value) Value {
	return Value{Kind: KindAggregate, P: &Aggregate{Elems: vs, IsArray: true}}
}

// Derive returns an unknown function, named by salt, of the values.
func Derive(salt uint64, vs ...Value) Value {
	var marks Marks
	var why *Origin
	for i := range vs {
		v := &vs[i]
		id := uint64(v.N)
		if v.Kind != KindUnknown {
			id = v.Hash()
		}
		salt, marks, why = ident.Mix(salt, id), marks|v.Marks, telling(why, v.Why)
	}
	return Value{Kind: KindUnknown, Marks: marks & Contagious, N: int64(salt), Why: why}
}

// From returns v as computed from source.
func (v Value) From(source Value) Value {
	v.Marks |= source.Marks & Contagious
	return v.Because(source.Why)
}

// Because adds a reason for v to differ between ranks.
func (v Value) Because(why *Origin) Value {
	v.Why = telling(v.Why, why)
	return v
}

// telling returns the more telling of two reasons, either of which may be nil.
func telling(old, why *Origin) *Origin {
	if why == nil || why == old {
		return old
	}
	if old == nil || old.yieldsTo(why) {
		return why
	}
	return old
}

func (o *Origin) yieldsTo(why *Origin) bool {
	return why.Ordering() || o.Order != nil && o.Order.Done || o.Team && !why.Team
}

func (v Value) With(m Marks) Value {
	v.Marks |= m
	return v
}

func (v Value) Is(m Marks) bool { return v.Marks&m != 0 }

// IsSetting reports whether v is an input that can be given a value. One that has only
// been in the company of what replay can't follow is still as the user has written it.
func (v Value) IsSetting() bool {
	return v.Is(Input) && !v.Is(untold) && (!v.Is(Mixed) || v.Why == nil)
}

// IsOwn reports whether v is sure to be computed from what only this rank has.
func (v Value) IsOwn() bool {
	return v.Why != nil && !v.Why.Team && v.Why.Order == nil && !v.Is(Murky) && !v.IsZero()
}

// IsHeard reports whether v is computed from another rank's message, and from no result that all share.
func (v Value) IsHeard() bool { return v.Is(Travelled) && !v.Is(Agreed) }

// Outweighed returns v, which is computed from the operands, as a rank's own if one of them is.
// What replay has failed to follow is not going to cancel a rank's own data.
func (v Value) Outweighed(x, y Value) Value {
	if v.Marks&Murky == Mixed && (x.IsOwn() || y.IsOwn()) {
		v.Marks &^= Mixed
	}
	return v
}

// AsChooser returns v in the role of an index, a length or a condition. It then only picks among
// data, so that whatever it may be, it does not make up for a rank's own.
func (v Value) AsChooser() Value {
	if v.Is(untold) {
		v.Marks = v.Marks&^untold | Mixed
	}
	return v
}

// IsGreatest reports whether v is the greatest of several unknowns.
func (v Value) IsGreatest() bool { return v.Is(isGreatest) }

// IsTeams reports whether v is an unknown that differs, if at all, only from one team of ranks to another.
func (v Value) IsTeams() bool { return v.Kind == KindUnknown && v.Why != nil && v.Why.Team }

// MayAgree reports whether two ranks' unknowns may be equal, since one is the result of a team.
func MayAgree(x, y Value) bool { return x.Kind == y.Kind && (x.IsTeams() || y.IsTeams()) }

// MayEncode reports whether one of two ranks' values may be decoded from a message that held the other.
func MayEncode(x, y Value) bool {
	if y.Is(Decoded) {
		x, y = y, x
	}
	return x.Is(Decoded) && !y.Is(Decoded) && (y.Why != nil || !x.IsOwn() || x.Why.Message)
}

func (v Value) IsZero() bool { return v.Kind == KindInt && v.N == 0 }

// IsConstant reports whether v is a known number, bool or string.
func (v Value) IsConstant() bool { return v.Kind <= KindString }

// AllInts reports whether the values are known integers.
func AllInts(vs ...Value) bool {
	return !slices.ContainsFunc(vs, func(v Value) bool { return v.Kind != KindInt })
}

// Refers reports whether v leads to memory or to state of the runtime.
func (v Value) Refers() bool { return v.Kind >= KindRef }

func (v Value) Float() float64 {
	if v.Kind == KindFloat {
		return math.Float64frombits(uint64(v.N))
	}
	return float64(v.N)
}

func (v Value) isNaN() bool { return v.Kind == KindFloat && math.IsNaN(v.Float()) }

func (v Value) Text() string {
	s, _ := v.P.(string)
	return s
}

// Hash returns v's identity, which ranks that computed v alike have in common.
func (v Value) Hash() uint64 {
	switch p := v.P.(type) {
	case string:
		return ident.Text(p)
	case *Aggregate:
		return p.hash()
	case *Ref:
		return p.Hash()
	case *Slice:
		return ident.Mix(ident.Mix(p.Array.Hash(), p.Offset.Hash()), p.Length.Hash())
	case *Iface:
		if p.hash == 0 {
			p.hash = ident.Mix(ident.Text(p.Type.ID()), p.Val.Hash())
		}
		return p.hash
	}
	if v.Kind == KindUnknown || v.Kind == KindHandle || v.Kind == KindFunc {
		return uint64(v.N)
	}
	return ident.Mix(uint64(v.Kind), uint64(v.N))
}

// Same reports whether a and b are known to be equal.
func Same(a, b Value) bool {
	switch {
	case a.Kind != b.Kind:
		return false
	case a.Kind == KindHandle:
		return a.P == b.P
	case a.Kind <= KindFloat || a.Kind == KindUnknown:
		return a.N == b.N
	}
	return a.P == b.P || a.Hash() == b.Hash()
}

// Salts for unknowns that no instruction names.
const (
	SaltPart = iota + 1000
	SaltBlur
	SaltLen
	SaltCap
	SaltPointee
	SaltFound
	SaltMessage
	SaltWorld
	SaltBackground
)

// Decode returns v as it comes out of code that replay can't see.
func (v Value) Decode() Value {
	if v.Is(Travelled) {
		v.Marks |= Decoded
	}
	return v
}

// Background is a context that never ends.
var Background = Unknown(SaltBackground).With(NonNil)

// InputIf returns the mark of an input, or none.
func InputIf(is bool) Marks {
	if is {
		return Input
	}
	return 0
}

// OwnClock is the origin of times and of timers.
const OwnClock = "each rank's own clock"
