// All ranks agree on the failure, so all of them may log it and skip the same Allreduce.
package main

import (
	"errors"
	"fmt"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func advance(c *mpi.Comm, density float64) error {
	var local error
	if density > 1.5 {
		local = errors.New("density out of range")
	}
	if err := c.Agree(local); err != nil {
		return fmt.Errorf("advancing: %w", err)
	}
	var mass float64
	return c.Allreduce(density, &mass, mpi.Sum)
}

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	if err := advance(world, float64(world.Rank())); err != nil {
		var failed *mpi.RankError
		if !errors.As(err, &failed) {
			return err
		}
		if err := world.BarrierTag("recovered"); err != nil {
			return err
		}
	}
	return world.Barrier()
}
