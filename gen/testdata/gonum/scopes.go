// Package m is tested in a module of its own, which keeps gonum out of the project's.
package m

import "gonum.org/v1/gonum/mat"

type Reply struct {
	Done bool
	W    mat.VecDense
	Cov  *mat.SymDense
	All  []mat.Dense
	Ref  ref
}

type ref *mat.Dense

//mpi:scope S
type s struct {
	Reply Reply         `mpi:"message"`
	Grad  *mat.Dense    `mpi:"allreduce,op=sum"`
	Peak  mat.VecDense  `mpi:"reduce,op=max"`
	Cov   *mat.SymDense `mpi:"exscan,op=sum"`
	Rows  *mat.Dense    `mpi:"reducescatter,op=sum"`
	Chain *mat.Dense    `mpi:"allreduce,op=times"`
}

//mpi:scope Box
type box[T any] struct {
	Item T `mpi:"bcast"`
}

func times(a, b *mat.Dense) *mat.Dense {
	a.Mul(a, b)
	return a
}
