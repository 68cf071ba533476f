package value

import (
	"go/token"
	"math"

	"github.com/mpivet/mpivet/analyzers/internal/code"
	"github.com/mpivet/mpivet/analyzers/internal/ident"
)

// An Expr is the structure of an unknown, kept where a guess can use it:
// x op y, !x, or the choice "if x then y else z" with op IF.
type Expr struct {
	Op      token.Token
	Float   bool
	X, Y, Z Value
	arms    int // of a choice, however nested
}

// MaxArms bounds a choice; a value with more cases is just unknown.
const MaxArms = 8

func (v Value) Expr(op token.Token) *Expr {
	if e, ok := v.P.(*Expr); ok && e.Op == op {
		return e
	}
	return nil
}

func (v Value) Arms() int {
	if e := v.Expr(token.IF); e != nil {
		return e.arms
	}
	return 1
}

func compound(op token.Token, x, y Value) Value {
	v := Derive(uint64(op), x, y)
	if op == token.ADD {
		v = total(isSum, x, y)
	}
	v.P = &Expr{Op: op, X: x, Y: y}
	return v
}

// Choice returns a if cond holds and otherwise b. The caller bounds the arms.
func Choice(cond, a, b Value) Value {
	if e := a.Expr(token.IF); e != nil && Same(e.X, cond) {
		a = e.Y.From(a)
	}
	if e := b.Expr(token.IF); e != nil && Same(e.X, cond) {
		b = e.Z.From(b)
	}
	switch {
	case cond.Kind == KindInt && cond.N != 0, Same(a, b):
		return a.From(b)
	case cond.Kind == KindInt:
		return b
	case negates(cond, b): // as in err == nil ? next != nil : err != nil
		b = Bool(true).From(b)
	case negates(cond, a):
		a = Bool(false).From(a)
	case cond.P != nil && Same(cond, a):
		a = Bool(true).From(a)
	case cond.P != nil && Same(cond, b):
		b = Bool(false).From(b)
	}
	if Same(a, b) {
		return a.From(b)
	}
	v := Derive(uint64(token.IF), cond, a, b)
	v.P = &Expr{Op: token.IF, X: cond, Y: a, Z: b, arms: a.Arms() + b.Arms()}
	return v
}

// negates reports whether one condition is the opposite of the other.
func negates(x, y Value) bool {
	a, b := x.Expr(token.NOT), y.Expr(token.NOT)
	return a != nil && Same(a.X, y) || b != nil && Same(b.X, x)
}

func Not(x Value) Value {
	if x.Kind == KindInt {
		return Bool(x.N == 0).From(x)
	}
	if e := x.Expr(token.NOT); e != nil {
		return e.X
	}
	return compound(token.NOT, x, Value{})
}

func And(x, y Value) Value { return Choice(x, y, Value{}) }

func Or(x, y Value) Value { return Choice(x, Bool(true), y) }

func Add(x, y Value) Value { return Binary(token.ADD, code.Int64, x, y) }

func Sub(x, y Value) Value { return Binary(token.SUB, code.Int64, x, y) }

func Mul(x, y Value) Value { return Binary(token.MUL, code.Int64, x, y) }

func Less(x, y Value) Value { return Binary(token.LSS, code.Int64, x, y) }

func Equal(x, y Value) Value { return Binary(token.EQL, code.Other, x, y) }

// Linear splits an integer into an unknown base, or zero, and a constant.
func Linear(v Value) (base Value, offset int64) {
	if v.Kind == KindInt {
		return Value{}, v.N
	}
	if e := v.Expr(token.ADD); e != nil && e.Y.Kind == KindInt {
		return e.X, e.Y.N
	}
	return v, 0
}

// Distance returns x-y if that is a constant.
func Distance(x, y Value) (int64, bool) {
	a, i := Linear(x)
	b, j := Linear(y)
	return i - j, Same(a, b)
}

func Binary(op token.Token, num code.Num, x, y Value) Value {
	if x.Kind|y.Kind == KindInt && num == code.Int64 {
		if n, ok := foldInt(op, x.N, y.N); ok {
			return Value{Marks: (x.Marks | y.Marks) & Contagious, N: n, Why: telling(x.Why, y.Why)}
		}
	}
	if (x.isNaN() || y.isNaN()) && op.Precedence() == token.EQL.Precedence() {
		return Bool(op == token.NEQ).From(x).From(y)
	}
	switch op { // so that one condition has one identity, however it is spelled
	case token.NEQ:
		return Not(Binary(token.EQL, num, x, y))
	case token.GTR:
		return Binary(token.LSS, num, y, x)
	case token.LEQ:
		return Not(Binary(token.LSS, num, y, x))
	case token.GEQ:
		return Not(Binary(token.LSS, num, x, y))
	}
	if (op == token.QUO || op == token.REM) && num.IsInt() {
		y = asDivisor(y)
	}
	if x.IsConstant() && y.IsConstant() {
		return fold(op, num, x, y).From(x).From(y)
	}
	if arms := x.Arms() * y.Arms(); arms > 1 && arms <= MaxArms {
		if e := x.Expr(token.IF); e != nil {
			return Choice(e.X, Binary(op, num, e.Y, y), Binary(op, num, e.Z, y)).From(x)
		}
		e := y.Expr(token.IF)
		return Choice(e.X, Binary(op, num, x, e.Y), Binary(op, num, x, e.Z)).From(y)
	}
	isFloat := num.IsFloat() || x.Kind == KindFloat || y.Kind == KindFloat
	switch {
	case op == token.EQL:
		return compare(x, y, isFloat).From(x).From(y)
	case op == token.LSS && (y.Kind == KindFloat && math.IsInf(y.Float(), 1) || x.Kind == KindFloat && math.IsInf(x.Float(), -1)):
		return Bool(true) // the first candidate in a search for the best
	case op == token.LSS:
		if d, ok := Distance(x, y); ok && !isFloat && num != code.String {
			return Bool(d < 0)
		}
		v := compound(op, x, y)
		v.P.(*Expr).Float = isFloat
		return v
	case num.IsInt():
		return symbolic(op, x, y).From(x).From(y)
	case op == token.ADD && num == code.String:
		return Derive(uint64(op), x, y).With(InputIf(x.HasInput() || y.HasInput()))
	case op == token.ADD:
		return total(isSum, x, y)
	case op == token.MUL:
		return commute(uint64(op), x, y)
	}
	return Derive(uint64(op), x, y)
}

// asDivisor returns a choice without the cases that are zero, which the program would not survive.
func asDivisor(v Value) Value {
	switch e := v.Expr(token.IF); {
	case e == nil:
	case e.Y.IsZero():
		return asDivisor(e.Z).Because(v.Why)
	case e.Z.IsZero():
		return asDivisor(e.Y).Because(v.Why)
	}
	return v
}

// commute is derive for an operation whose operands may come in either order,
// as they do on two ranks that swap values and combine them.
func commute(salt uint64, x, y Value) Value {
	if x.Hash() > y.Hash() {
		x, y = y, x
	}
	return Derive(salt, x, y)
}

// total is derive for an operation whose operands may be grouped in any way, as
// they are on the ranks of a reduction that is written by hand.
func total(op Marks, x, y Value) Value {
	v := Unknown(0).From(x).From(y).With(op)
	for _, operand := range [...]Value{x, y} {
		if operand.Kind == KindUnknown && operand.Is(op) {
			v.N += operand.N
		} else if op != isSum || !operand.IsZero() {
			v.N += int64(ident.Mix(uint64(op), operand.Hash()))
		}
	}
	return v
}

func symbolic(op token.Token, x, y Value) Value {
	if (op == token.ADD || op == token.MUL) && (x.Kind == KindInt || y.Kind != KindInt && x.Hash() > y.Hash()) {
		x, y = y, x
	}
	if d, ok := Distance(x, y); ok && op == token.SUB {
		return Int(d)
	}
	if e := x.Expr(token.ADD); e != nil && op == token.SUB && Same(e.X, y) {
		return e.Y
	} else if e != nil && op == token.SUB && Same(e.Y, y) {
		return e.X
	}
	switch {
	case x.IsZero() && op != token.SUB && op != token.OR && op != token.XOR:
		return x
	case y.Kind != KindInt:
	case op == token.SUB:
		return symbolic(token.ADD, x, Int(-y.N))
	case op == token.ADD:
		base, offset := Linear(x)
		if offset+y.N == 0 {
			return base
		}
		return compound(op, base, Int(offset+y.N))
	case op == token.AND && sureBits(x)&y.N == y.N:
		return y
	case y.N == 1 && (op == token.MUL || op == token.QUO):
		return x
	case y.N == 0 && op == token.MUL, y.N == 1 && op == token.REM:
		return Value{}
	}
	return compound(op, x, y)
}

// sureBits returns the bits that an unknown set of flags is sure to have.
func sureBits(flags Value) int64 {
	if e := flags.Expr(token.OR); e != nil && e.Y.Kind == KindInt {
		return sureBits(e.X) | e.Y.N
	}
	return 0
}

// compare returns x == y where they are not both constants.
func compare(x, y Value, isFloat bool) Value {
	if x.Kind != KindUnknown && y.Kind == KindUnknown || x.Kind == y.Kind && x.Kind == KindUnknown && x.N > y.N {
		x, y = y, x
	}
	a, _ := x.P.(*Iface)
	b, _ := y.P.(*Iface)
	switch {
	case Same(x, y):
		return Bool(true)
	case a != nil && b != nil && a.Type.ID() == b.Type.ID():
		return Equal(a.Val, b.Val)
	case x.Kind == KindAggregate && y.Kind != KindUnknown, y.Kind == KindAggregate && x.Kind != KindUnknown:
		return compareParts(x, y)
	case x.Kind != KindUnknown, x.Is(NonNil) && (y.IsZero() || y.Is(NonNil)), y.Kind == KindInt && sureBits(x)&^y.N != 0:
		return Bool(false)
	}
	if d, ok := Distance(x, y); ok {
		return Bool(d == 0)
	}
	v := compound(token.EQL, x, y)
	v.P.(*Expr).Float = isFloat
	return v
}

func compareParts(x, y Value) Value {
	result := Bool(true)
	for i := range max(x.Parts(), y.Parts()) {
		switch eq := Equal(x.Part(i), y.Part(i)); {
		case eq.IsZero():
			return eq
		case eq.Kind == KindUnknown:
			result = Derive(uint64(token.EQL), result, eq)
		}
	}
	return result
}

func Unary(op token.Token, num code.Num, x Value) Value {
	switch op {
	case token.NOT:
		return Not(x)
	case token.SUB:
		return Binary(token.SUB, num, Value{}, x)
	}
	return Binary(token.XOR, num, x, Int(-1))
}

func Convert(x Value, to code.Num) Value {
	if e := x.Expr(token.IF); e != nil && e.arms <= MaxArms {
		return Choice(e.X, Convert(e.Y, to), Convert(e.Z, to))
	}
	switch {
	case to.IsFloat() && x.Kind == KindUnknown:
		return compound(token.FLOAT, x, Value{})
	case to.IsInt() && x.Expr(token.FLOAT) != nil: // an integer that has travelled among floats
		v := x.Expr(token.FLOAT).X
		v.Why = x.Why
		return v.From(x)
	case x.Kind > KindFloat:
		return x
	case to == code.Float32:
		return Float(float64(float32(x.Float()))).From(x)
	case to == code.Float64:
		return Float(x.Float()).From(x)
	case x.Kind == KindFloat && to.IsInt() && math.Abs(x.Float()) < 1<<62:
		return Int(to.Wrap(int64(x.Float()))).From(x)
	case x.Kind == KindFloat && to.IsInt():
		return Derive(uint64(to), x)
	}
	x.N = to.Wrap(x.N)
	return x
}

// Extreme returns the lesser of x and y, or the greater.
func Extreme(x, y Value, greater bool) Value {
	switch lower := Binary(token.LSS, code.Other, x, y); {
	case lower.Kind != KindInt && greater:
		return total(isGreatest, x, y)
	case lower.Kind != KindInt:
		return total(isLeast, x, y)
	case (lower.N != 0) == greater:
		return y.From(x)
	}
	return x.From(y)
}

// Refers reports whether a case of a choice may lead to memory.
func (e *Expr) Refers() bool {
	return AnyPart(e.Y, Value.MayRefer) || AnyPart(e.Z, Value.MayRefer)
}

// MayRefer reports whether v, or a case of it, leads to memory.
func (v Value) MayRefer() bool {
	return v.Refers() || v.Expr(token.IF) != nil && v.Expr(token.IF).Refers()
}

// IsSummary reports whether a condition is about a value that replay has stopped following.
func IsSummary(v Value) bool {
	e, _ := v.P.(*Expr)
	return v.Is(Summary) || e != nil && (e.X.Is(Summary) || e.Y.Is(Summary))
}

// HasInput reports whether v is an input, or a choice with one among its cases.
func (v Value) HasInput() bool {
	e := v.Expr(token.IF)
	return v.Is(Input) && !v.Is(Natural) || e != nil && (e.Y.HasInput() || e.Z.HasInput())
}
