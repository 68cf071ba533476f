// The partner may be Size.
package main

import (
	"errors"
	"math/rand/v2"
	"slices"
	"sort"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func partner(phase, rank, size int) int {
	p := rank - 1
	if (phase+rank)%2 == 0 {
		p = rank + 1
	}
	if p < 0 || p > size { // BUG: argument
		return mpi.ProcNull // BUG: argument
	}
	return p
}

func main() {
	mpi.Main(func(c *mpi.Comm) error {
		mine := make([]int, 16)
		for i := range mine {
			mine[i] = rand.IntN(1000)
		}
		sort.Ints(mine)
		for phase := range c.Size() {
			p := partner(phase, c.Rank(), c.Size())
			if p == mpi.ProcNull {
				continue
			}
			theirs := make([]int, len(mine))
			if _, err := c.Sendrecv(mine, p, phase, theirs, p, phase); err != nil { // BUG: argument
				return err
			}
			merged := slices.Sorted(slices.Values(slices.Concat(mine, theirs)))
			if c.Rank() < p {
				mine = merged[:len(mine)]
			} else {
				mine = merged[len(mine):]
			}
		}
		var all []int
		if err := c.Gather(mine, &all, 0); err != nil {
			return err
		}
		if !slices.IsSorted(all) {
			return errors.New("not sorted")
		}
		return nil
	})
}
