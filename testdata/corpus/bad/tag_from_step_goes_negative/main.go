// A tag that counts down passes zero.
package main

import (
	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() {
	mpi.Main(run)
}

func run(world *mpi.Comm) error {
	size := world.Size()
	for step := range 3 {
		_, err := world.Sendrecv(step, (world.Rank()+1)%size, step-1, new(int), (world.Rank()+size-1)%size, step-1) // BUG: argument
		if err != nil {
			return err
		}
	}
	return nil
}
