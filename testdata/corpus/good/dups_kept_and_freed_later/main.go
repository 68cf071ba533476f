// Communicators made in a loop are stored and freed in another, or freed by a helper each round.
package main

import (
	"errors"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func withDup(c *mpi.Comm, f func(*mpi.Comm) error) error {
	private, err := c.Dup()
	if err != nil {
		return err
	}
	return errors.Join(f(private), private.Free())
}

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	var levels []*mpi.Comm
	for level := range 3 {
		c, err := world.Split(world.Rank()>>level, 0)
		if err != nil {
			return err
		}
		levels = append(levels, c)
	}
	for _, c := range levels {
		if err := withDup(c, (*mpi.Comm).Barrier); err != nil {
			return err
		}
		if err := c.Free(); err != nil {
			return err
		}
	}
	return nil
}
