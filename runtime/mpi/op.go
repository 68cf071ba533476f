package mpi

import "github.com/mpivet/mpivet/runtime/internal/op"

// An Op is the operation of a reduction. The zero Op is not valid.
type Op struct{ op *op.Op }

// The built-in operations. As with Go's min and max, a NaN wins in Min, Max, MinLoc and MaxLoc.
var (
	Sum    = Op{op.Sum}    // of numbers
	Prod   = Op{op.Prod}   // of numbers
	Min    = Op{op.Min}    // of integers and floats
	Max    = Op{op.Max}    // of integers and floats
	And    = Op{op.And}    // of bools
	Or     = Op{op.Or}     // of bools
	BitAnd = Op{op.BitAnd} // of integers
	BitOr  = Op{op.BitOr}  // of integers
	BitXor = Op{op.BitXor} // of integers
	MinLoc = Op{op.MinLoc} // of Loc values
	MaxLoc = Op{op.MaxLoc} // of Loc values
)

// A Loc is an integer or a float, and the rank that has it. [MinLoc] and [MaxLoc] pick the
// one with the least or greatest Value, and among equals the one with the lowest Rank.
type Loc[T any] struct {
	Value T
	Rank  int
}

// NewOp returns an operation on a flat type. combine must be associative but need not commute:
// a always stands for lower ranks than b. All ranks must give the operation the same name.
// In a nonblocking collective, combine runs on another goroutine.
func NewOp[T any](name string, combine func(a, b T) T) Op { return Op{op.New(name, combine)} }

// String returns the operation as reports name it: Sum, or NewOp("name").
func (o Op) String() string {
	if o.op == nil {
		return "the zero Op"
	}
	return o.op.String()
}
