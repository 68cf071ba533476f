// The early return depends on the global count, not on the rank's share.
package main

import (
	"fmt"
	"slices"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func mean(c *mpi.Comm, mine []float64) (float64, error) {
	n, err := mpi.AllreduceValue(c, len(mine), mpi.Sum)
	if err != nil || n == 0 {
		return 0, err
	}
	sum := 0.0
	for _, x := range mine {
		sum += x
	}
	sum, err = mpi.AllreduceValue(c, sum, mpi.Sum)
	return sum / float64(n), err
}

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	m, err := mean(world, slices.Repeat([]float64{2}, (world.Rank()+1)%2))
	if err != nil {
		return err
	}
	if got, want := m, 2.0; got != want {
		return fmt.Errorf("got %v, want %v", got, want)
	}
	return nil
}
