// Rank 5 exists because smaller jobs do nothing.
package main

import (
	"fmt"

	"github.com/mpivet/mpivet/runtime/mpi"
)

const monitor = 5

func enough(c *mpi.Comm) bool { return c.Size() > monitor }

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	if !enough(world) {
		return nil
	}
	var total int
	if err := world.Reduce(1, &total, mpi.Sum, monitor); err != nil {
		return err
	}
	if world.Rank() == monitor {
		if got, want := total, world.Size(); got != want {
			return fmt.Errorf("got %v, want %v", got, want)
		}
	}
	return nil
}
