package value

import (
	"cmp"
	"go/token"

	"github.com/mpivet/mpivet/analyzers/internal/code"
)

func fold(op token.Token, num code.Num, x, y Value) Value {
	switch {
	case x.Kind == KindString || y.Kind == KindString:
		if op == token.ADD && len(x.Text())+len(y.Text()) < 1<<10 {
			return Text(x.Text() + y.Text())
		}
		return foldComparison(op, cmp.Compare(x.Text(), y.Text()), x, y)
	case num.IsFloat() || x.Kind == KindFloat || y.Kind == KindFloat:
		return foldFloat(op, num, x, y)
	}
	a, b := x.N, y.N
	unsigned := num == code.Uint64
	switch {
	case op == token.ADD:
		a += b
	case op == token.SUB:
		a -= b
	case op == token.MUL:
		a *= b
	case (op == token.QUO || op == token.REM) && b == 0:
		return Derive(uint64(op), x, y).With(Murky)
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
	return Int(num.Wrap(a))
}

// foldInt is fold for the commonest operations on ints.
func foldInt(op token.Token, a, b int64) (n int64, ok bool) {
	switch op {
	case token.ADD:
		return a + b, true
	case token.SUB:
		return a - b, true
	case token.MUL:
		return a * b, true
	case token.LSS:
		return Bool(a < b).N, true
	case token.EQL:
		return Bool(a == b).N, true
	}
	return 0, false
}

func foldFloat(op token.Token, num code.Num, x, y Value) Value {
	a, b := x.Float(), y.Float()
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
	return Convert(Float(a), num)
}

func foldComparison(op token.Token, order int, x, y Value) Value {
	switch op {
	case token.EQL:
		return Bool(order == 0)
	case token.LSS:
		return Bool(order < 0)
	}
	return Derive(uint64(op), x, y)
}
