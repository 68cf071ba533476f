// The winner's rank in the world is the root of a broadcast there.
package main

import (
	"math/rand/v2"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() { mpi.Main(run) }

func run(c *mpi.Comm) error {
	team, err := c.Split(c.Rank()/2, 0)
	if err != nil {
		return err
	}
	defer team.Free()
	best := [2]float64{rand.Float64(), rand.Float64()}
	score := float64(c.Rank()) + best[0]
	winner, err := mpi.AllreduceValue(c, mpi.Loc[float64]{Value: score, Rank: c.Rank()}, mpi.MaxLoc)
	if err != nil {
		return err
	}
	return c.Bcast(&best, winner.Rank)
}
