// The root broadcasts commands one by one, and the others obey in a loop until told to stop.
package main

import (
	"fmt"

	"github.com/mpivet/mpivet/runtime/mpi"
)

const (
	cmdStop = iota
	cmdSync
	cmdSum
)

func order(c *mpi.Comm, cmd int) error { return c.Bcast(&cmd, 0) }

func obey(c *mpi.Comm) error {
	for {
		var cmd int
		if err := c.Bcast(&cmd, 0); err != nil {
			return err
		}
		switch cmd {
		case cmdStop:
			return nil
		case cmdSync:
			if err := c.Barrier(); err != nil {
				return err
			}
		case cmdSum:
			if err := c.Reduce(1, nil, mpi.Sum, 0); err != nil {
				return err
			}
		}
	}
}

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	if world.Rank() != 0 {
		return obey(world)
	}
	if err := order(world, cmdSync); err != nil {
		return err
	}
	if err := world.Barrier(); err != nil {
		return err
	}
	if err := order(world, cmdSum); err != nil {
		return err
	}
	var n int
	if err := world.Reduce(1, &n, mpi.Sum, 0); err != nil {
		return err
	}
	if got, want := n, world.Size(); got != want {
		return fmt.Errorf("got %v, want %v", got, want)
	}
	return order(world, cmdStop)
}
