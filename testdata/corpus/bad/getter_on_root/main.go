// Len looks like a plain getter but sums over all ranks, and only the root calls it.
package main

import (
	"fmt"

	"github.com/mpivet/mpivet/runtime/mpi"
)

type vector struct {
	comm  *mpi.Comm
	local []float64
}

func (v *vector) Len() int {
	n, err := mpi.AllreduceValue(v.comm, len(v.local), mpi.Sum) // BUG: collective
	if err != nil {
		panic(err)
	}
	return n
}

func (v *vector) isRoot() bool { return v.comm.Rank() == 0 } // BUG: collective

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	v := &vector{comm: world, local: make([]float64, 10)}
	if v.isRoot() { // BUG: collective
		fmt.Println("unknowns:", v.Len()) // BUG: collective
	}
	return nil
}
