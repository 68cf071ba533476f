// The caller frees a communicator that stays in the cache.
package main

import (
	"errors"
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
	c.teams[width] = team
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
			if err := errors.Join(team.Barrier(), team.Free()); err != nil { // BUG: lifecycle
				return err
			}
		}
		return nil
	})
}
