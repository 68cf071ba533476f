// Each rank has its own number of batches, and all loop to the greatest.
package main

import (
	"math/rand/v2"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() {
	mpi.Main(run)
}

func run(world *mpi.Comm) error {
	mine := rand.IntN(4) + world.Rank()
	most, err := mpi.AllreduceValue(world, mine, mpi.Max)
	if err != nil {
		return err
	}
	for i := 0; i < mine; i++ {
		if _, err := mpi.AllreduceValue(world, i, mpi.Sum); err != nil {
			return err
		}
	}
	for i := mine; i < most; i++ {
		if _, err := mpi.AllreduceValue(world, 0, mpi.Sum); err != nil {
			return err
		}
	}
	return nil
}
