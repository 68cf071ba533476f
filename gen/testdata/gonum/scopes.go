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
	Reply Reply `mpi:"message"`
}
