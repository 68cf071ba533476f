// A recursion splits the communicator until one rank is left.
package main

import (
	"math/rand/v2"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() {
	mpi.Main(run)
}

func descend(c *mpi.Comm, x int) (int, error) {
	if c.Size() == 1 {
		return x, nil
	}
	sum, err := mpi.AllreduceValue(c, x, mpi.Sum)
	if err != nil {
		return 0, err
	}
	half, err := c.Split(2*c.Rank()/c.Size(), c.Rank())
	if err != nil {
		return 0, err
	}
	defer half.Free()
	if sum > 1000 {
		return sum, nil
	}
	return descend(half, sum+rand.IntN(3))
}
func run(world *mpi.Comm) error { _, err := descend(world, world.Rank()); return err }
