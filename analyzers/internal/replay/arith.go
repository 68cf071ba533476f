package replay

import (
	"cmp"
	"go/token"
	"math"

	"github.com/mpivet/mpivet/analyzers/internal/code"
)

// An expr is the structure of an unknown, kept where a guess can use it:
// x op y, !x, or the choice "if x then y else z" with op IF.
type expr struct {
	op      token.Token
	float   bool
	x, y, z value
	arms    int // of a choice, however nested
}

// maxArms bounds a choice; a value with more cases is just unknown.
const maxArms = 8

func (v value) expr(op token.Token) *expr {
	if e, ok := v.p.(*expr); ok && e.op == op {
		return e
	}
	return nil
}

func (v value) arms() int {
	if e := v.expr(token.IF); e != nil {
		return e.arms
	}
	return 1
}

func compound(op token.Token, x, y value) value {
	v := derive(uint64(op), x, y)
	if op == token.ADD {
		v = total(isSum, x, y)
	}
	v.p = &expr{op: op, x: x, y: y}
	return v
}

// choice returns a if cond holds and otherwise b. The caller bounds the arms.
func choice(cond, a, b value) value {
	switch {
	case cond.kind == kInt && cond.n != 0, same(a, b):
		return a.from(b)
	case cond.kind == kInt:
		return b
	}
	v := derive(uint64(token.IF), cond, a, b)
	v.p = &expr{op: token.IF, x: cond, y: a, z: b, arms: a.arms() + b.arms()}
	return v
}

func not(x value) value {
	if x.kind == kInt {
		return boolean(x.n == 0).from(x)
	}
	if e := x.expr(token.NOT); e != nil {
		return e.x
	}
	return compound(token.NOT, x, value{})
}

func and(x, y value) value { return choice(x, y, value{}) }

func or(x, y value) value { return choice(x, boolean(true), y) }

func add(x, y value) value { return binary(token.ADD, code.Int64, x, y) }

func sub(x, y value) value { return binary(token.SUB, code.Int64, x, y) }

func less(x, y value) value { return binary(token.LSS, code.Int64, x, y) }

func equal(x, y value) value { return binary(token.EQL, code.Other, x, y) }

// linear splits an integer into an unknown base, or zero, and a constant.
func linear(v value) (base value, offset int64) {
	if v.kind == kInt {
		return value{}, v.n
	}
	if e := v.expr(token.ADD); e != nil && e.y.kind == kInt {
		return e.x, e.y.n
	}
	return v, 0
}

// distance returns x-y if that is a constant.
func distance(x, y value) (int64, bool) {
	a, i := linear(x)
	b, j := linear(y)
	return i - j, same(a, b)
}

func binary(op token.Token, num code.Num, x, y value) value {
	switch op { // so that one condition has one identity, however it is spelled
	case token.NEQ:
		return not(binary(token.EQL, num, x, y))
	case token.GTR:
		return binary(token.LSS, num, y, x)
	case token.LEQ:
		return not(binary(token.LSS, num, y, x))
	case token.GEQ:
		return not(binary(token.LSS, num, x, y))
	}
	if x.isConstant() && y.isConstant() {
		return fold(op, num, x, y).from(x).from(y)
	}
	if arms := x.arms() * y.arms(); arms > 1 && arms <= maxArms {
		if e := x.expr(token.IF); e != nil {
			return choice(e.x, binary(op, num, e.y, y), binary(op, num, e.z, y)).from(x)
		}
		e := y.expr(token.IF)
		return choice(e.x, binary(op, num, x, e.y), binary(op, num, x, e.z)).from(y)
	}
	isFloat := num.IsFloat() || x.kind == kFloat || y.kind == kFloat
	switch {
	case op == token.EQL:
		return compare(x, y, isFloat).from(x).from(y)
	case op == token.LSS:
		if d, ok := distance(x, y); ok && !isFloat && num != code.String {
			return boolean(d < 0)
		}
		v := compound(op, x, y)
		v.p.(*expr).float = isFloat
		return v
	case num.IsInt():
		return symbolic(op, x, y).from(x).from(y)
	case op == token.ADD && num != code.String:
		return total(isSum, x, y)
	case op == token.MUL:
		return commute(uint64(op), x, y)
	}
	return derive(uint64(op), x, y)
}

// commute is derive for an operation whose operands may come in either order,
// as they do on two ranks that swap values and combine them.
func commute(salt uint64, x, y value) value {
	if x.hash() > y.hash() {
		x, y = y, x
	}
	return derive(salt, x, y)
}

// total is derive for an operation whose operands may be grouped in any way, as
// they are on the ranks of a reduction that is written by hand.
func total(op marks, x, y value) value {
	v := unknown(0).from(x).from(y).with(op)
	for _, operand := range [...]value{x, y} {
		if operand.kind == kUnknown && operand.is(op) {
			v.n += operand.n
		} else if op != isSum || !operand.isZero() {
			v.n += int64(mix(uint64(op), operand.hash()))
		}
	}
	return v
}

func symbolic(op token.Token, x, y value) value {
	if (op == token.ADD || op == token.MUL) && (x.kind == kInt || y.kind != kInt && x.hash() > y.hash()) {
		x, y = y, x
	}
	if d, ok := distance(x, y); ok && op == token.SUB {
		return integer(d)
	}
	if e := x.expr(token.ADD); e != nil && op == token.SUB && same(e.x, y) {
		return e.y
	} else if e != nil && op == token.SUB && same(e.y, y) {
		return e.x
	}
	switch {
	case x.isZero() && op != token.SUB && op != token.OR && op != token.XOR:
		return x
	case y.kind != kInt:
	case op == token.SUB:
		return symbolic(token.ADD, x, integer(-y.n))
	case op == token.ADD:
		base, offset := linear(x)
		if offset+y.n == 0 {
			return base
		}
		return compound(op, base, integer(offset+y.n))
	case y.n == 1 && (op == token.MUL || op == token.QUO):
		return x
	case y.n == 0 && op == token.MUL, y.n == 1 && op == token.REM:
		return value{}
	}
	return compound(op, x, y)
}

// compare returns x == y where they are not both constants.
func compare(x, y value, isFloat bool) value {
	if x.kind != kUnknown && y.kind == kUnknown || x.kind == y.kind && x.kind == kUnknown && x.n > y.n {
		x, y = y, x
	}
	a, _ := x.p.(*iface)
	b, _ := y.p.(*iface)
	switch {
	case same(x, y):
		return boolean(true)
	case a != nil && b != nil && a.typ.ID() == b.typ.ID():
		return equal(a.val, b.val)
	case x.kind == kAggregate && y.kind != kUnknown, y.kind == kAggregate && x.kind != kUnknown:
		return compareParts(x, y)
	case x.kind != kUnknown, x.is(nonNil) && (y.isZero() || y.is(nonNil)):
		return boolean(false)
	}
	if d, ok := distance(x, y); ok {
		return boolean(d == 0)
	}
	v := compound(token.EQL, x, y)
	v.p.(*expr).float = isFloat
	return v
}

func compareParts(x, y value) value {
	result := boolean(true)
	for i := range max(x.parts(), y.parts()) {
		switch eq := equal(x.part(i), y.part(i)); {
		case eq.isZero():
			return eq
		case eq.kind == kUnknown:
			result = derive(uint64(token.EQL), result, eq)
		}
	}
	return result
}

func fold(op token.Token, num code.Num, x, y value) value {
	switch {
	case x.kind == kString || y.kind == kString:
		if op == token.ADD && len(x.text())+len(y.text()) < 1<<10 {
			return text(x.text() + y.text())
		}
		return foldComparison(op, cmp.Compare(x.text(), y.text()), x, y)
	case num.IsFloat() || x.kind == kFloat || y.kind == kFloat:
		return foldFloat(op, num, x, y)
	}
	a, b := x.n, y.n
	unsigned := num == code.Uint64
	switch {
	case op == token.ADD:
		a += b
	case op == token.SUB:
		a -= b
	case op == token.MUL:
		a *= b
	case (op == token.QUO || op == token.REM) && b == 0:
		return derive(uint64(op), x, y).with(murky)
	case op == token.QUO && unsigned:
		a = int64(uint64(a) / uint64(b))
	case op == token.QUO:
		a /= b
	case op == token.REM && unsigned:
		a = int64(uint64(a) % uint64(b))
	case op == token.REM:
		a %= b
	case op == token.AND:
		a &= b
	case op == token.OR:
		a |= b
	case op == token.XOR:
		a ^= b
	case op == token.AND_NOT:
		a &^= b
	case op == token.SHL:
		a <<= uint64(b)
	case op == token.SHR && unsigned:
		a = int64(uint64(a) >> uint64(b))
	case op == token.SHR:
		a >>= uint64(b)
	case unsigned:
		return foldComparison(op, cmp.Compare(uint64(a), uint64(b)), x, y)
	default:
		return foldComparison(op, cmp.Compare(a, b), x, y)
	}
	return integer(num.Wrap(a))
}

func foldFloat(op token.Token, num code.Num, x, y value) value {
	a, b := x.float(), y.float()
	switch op {
	case token.ADD:
		a += b
	case token.SUB:
		a -= b
	case token.MUL:
		a *= b
	case token.QUO:
		a /= b
	default:
		return foldComparison(op, cmp.Compare(a, b), x, y)
	}
	return convert(float(a), num)
}

func foldComparison(op token.Token, order int, x, y value) value {
	switch op {
	case token.EQL:
		return boolean(order == 0)
	case token.LSS:
		return boolean(order < 0)
	}
	return derive(uint64(op), x, y)
}

func unary(op token.Token, num code.Num, x value) value {
	switch op {
	case token.NOT:
		return not(x)
	case token.SUB:
		return binary(token.SUB, num, value{}, x)
	}
	return binary(token.XOR, num, x, integer(-1))
}

func convert(x value, to code.Num) value {
	if e := x.expr(token.IF); e != nil && e.arms <= maxArms {
		return choice(e.x, convert(e.y, to), convert(e.z, to))
	}
	switch {
	case to.IsFloat() && x.kind == kUnknown:
		return compound(token.FLOAT, x, value{})
	case to.IsInt() && x.expr(token.FLOAT) != nil: // an integer that has travelled among floats
		v := x.expr(token.FLOAT).x
		v.why = x.why
		return v.from(x)
	case x.kind > kFloat:
		return x
	case to == code.Float32:
		return float(float64(float32(x.float()))).from(x)
	case to == code.Float64:
		return float(x.float()).from(x)
	case x.kind == kFloat && to.IsInt() && math.Abs(x.float()) < 1<<62:
		return integer(to.Wrap(int64(x.float()))).from(x)
	case x.kind == kFloat && to.IsInt():
		return derive(uint64(to), x)
	}
	x.n = to.Wrap(x.n)
	return x
}

// extreme returns the lesser of x and y, or the greater.
func extreme(x, y value, greater bool) value {
	switch lower := binary(token.LSS, code.Other, x, y); {
	case lower.kind != kInt && greater:
		return total(isGreatest, x, y)
	case lower.kind != kInt:
		return total(isLeast, x, y)
	case (lower.n != 0) == greater:
		return y.from(x)
	}
	return x.from(y)
}
