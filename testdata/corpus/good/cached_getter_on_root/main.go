// The getter returns what the constructor reduced, so the root may call it alone.
package main

import (
	"fmt"

	"github.com/mpivet/mpivet/runtime/mpi"
)

type vector struct {
	comm   *mpi.Comm
	global int
}

func newVector(c *mpi.Comm, local int) (*vector, error) {
	n, err := mpi.AllreduceValue(c, local, mpi.Sum)
	return &vector{comm: c, global: n}, err
}

func (v *vector) Len() int { return v.global }

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	v, err := newVector(world, world.Rank()+1)
	if err != nil {
		return err
	}
	if world.Rank() == 0 {
		fmt.Println("unknowns:", v.Len())
	}
	for range v.Len() {
		if err := v.comm.Barrier(); err != nil {
			return err
		}
	}
	return nil
}
