// The root drives the others with commands.
package main

import (
	"math/rand/v2"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() {
	mpi.Main(run)
}

const (
	quit = iota
	sum
	pause
)

func serve(c *mpi.Comm) error {
	for {
		var cmd int
		if err := c.Bcast(&cmd, 0); err != nil {
			return err
		}
		switch cmd {
		case quit:
			return nil
		case sum:
			if err := c.Reduce(c.Rank(), nil, mpi.Sum, 0); err != nil {
				return err
			}
		case pause:
			if err := c.Barrier(); err != nil {
				return err
			}
		}
	}
}
func order(c *mpi.Comm, cmd int) error { return c.Bcast(&cmd, 0) }
func run(world *mpi.Comm) error {
	if world.Rank() != 0 {
		return serve(world)
	}
	for range 100 + rand.IntN(5) {
		if rand.Float64() < 0.5 {
			if err := order(world, sum); err != nil {
				return err
			}
			var total int
			if err := world.Reduce(0, &total, mpi.Sum, 0); err != nil {
				return err
			}
		} else {
			if err := order(world, pause); err != nil {
				return err
			}
			if err := world.Barrier(); err != nil {
				return err
			}
		}
	}
	return order(world, quit)
}
