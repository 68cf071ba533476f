//corpus:unseen

// A rank's own slot of the table decides.
package main

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"sort"

	"github.com/mpivet/mpivet/runtime/mpi"
)

type candidate struct {
	Cost float64
	Rank int
}

func main() {
	mpi.Main(func(c *mpi.Comm) error {
		mine := candidate{rand.Float64(), c.Rank()}
		all := make([]candidate, c.Size())
		all[c.Rank()] = mine
		if err := c.Allgather(mine, all); err != nil {
			return err
		}
		best := slices.MinFunc(all, func(a, b candidate) int { return cmp.Compare(a.Cost, b.Cost) })
		tour := make([]int32, 10)
		if err := c.Bcast(tour, best.Rank); err != nil {
			return err
		}
		sort.SliceStable(all, func(i, j int) bool { return all[i].Cost > all[j].Cost })
		for _, next := range all[:(len(all)+1)/2] {
			if err := c.Bcast(tour, next.Rank); err != nil {
				return err
			}
		}
		loc, err := mpi.AllreduceValue(c, mpi.Loc[float64]{Value: mine.Cost, Rank: c.Rank()}, mpi.MinLoc)
		if err != nil {
			return err
		}
		if all[c.Rank()].Cost > 0.5 { // BUG: collective
			return c.Bcast(tour, loc.Rank) // BUG: collective
		}
		return nil
	})
}
