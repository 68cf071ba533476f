// A sender and its receiver each work out from the gathered counts whether they have items in common.
package main

import (
	"math/rand/v2"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() {
	mpi.Main(func(c *mpi.Comm) error {
		me, size := c.Rank(), c.Size()
		mine := make([]int, rand.IntN(9))
		from := make([]int, size+1)
		if err := c.Allgather(len(mine), from[1:]); err != nil {
			return err
		}
		for r := range size {
			from[r+1] += from[r]
		}
		to := func(r int) int { return r * from[size] / size }
		next := make([]int, to(me+1)-to(me))
		var reqs []*mpi.Request
		for r := range size {
			if r == me {
				continue
			}
			if lo, hi := max(to(me), from[r]), min(to(me+1), from[r+1]); lo < hi {
				reqs = append(reqs, c.Irecv(next[lo-to(me):hi-to(me)], r, 1))
			}
			if from[me] < to(r+1) && to(r) < from[me+1] && len(mine) > 0 && to(r) < to(r+1) {
				reqs = append(reqs, c.Isend(mine[max(0, to(r)-from[me]):min(len(mine), to(r+1)-from[me])], r, 1))
			}
		}
		if err := mpi.WaitAll(reqs...); err != nil {
			return err
		}
		return c.Barrier()
	})
}
