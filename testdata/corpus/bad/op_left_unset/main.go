// The struct's Op field is never set.
package main

import "github.com/mpivet/mpivet/runtime/mpi"

type reducer struct {
	comm *mpi.Comm
	op   mpi.Op
}

func (r reducer) apply(x float64) (float64, error) {
	return mpi.AllreduceValue(r.comm, x, r.op) // BUG: argument
}

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	r := reducer{comm: world} // BUG: argument
	_, err := r.apply(1)      // BUG: argument
	return err
}
