//corpus:unseen

// The cache is never filled, so each step makes a communicator.
package main

import (
	"maps"
	"os"

	"github.com/mpivet/mpivet/runtime/mpi"
)

type cache struct {
	world *mpi.Comm
	teams map[int]*mpi.Comm
}

func (c *cache) team(width int) (*mpi.Comm, error) {
	if team, ok := c.teams[width]; ok {
		return team, nil
	}
	team, err := c.world.Split(c.world.Rank()/width, 0) // BUG: lifecycle

	return team, err
}

func main() {
	steps := 50 * len(os.Args)
	mpi.Main(func(world *mpi.Comm) error {
		c := cache{world, map[int]*mpi.Comm{}}
		defer func() {
			for team := range maps.Values(c.teams) {
				team.Free()
			}
		}()
		for step := range steps {
			team, err := c.team(1 << (step % 3)) // BUG: lifecycle
			if err != nil {
				return err
			}
			if err := team.Barrier(); err != nil {
				return err
			}
		}
		return nil
	})
}
