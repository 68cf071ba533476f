// A generic sample sort that repeats with more samples until the shares are balanced.
package main

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func splitters[T cmp.Ordered](c *mpi.Comm, sorted []T, samples int) ([]T, error) {
	var mine, all []T
	for i := 0; i < samples && len(sorted) > 0; i++ {
		mine = append(mine, sorted[i*len(sorted)/samples])
	}
	if err := c.Gatherv(mine, &all, nil, 0); err != nil {
		return nil, err
	}
	var chosen []T
	if c.Rank() == 0 && len(all) > 0 {
		slices.Sort(all)
		for i := 1; i < c.Size(); i++ {
			chosen = append(chosen, all[i*len(all)/c.Size()])
		}
	}
	err := c.Bcast(&chosen, 0)
	return chosen, err
}

func redistribute[T cmp.Ordered](c *mpi.Comm, keys []T, samples int) ([]T, error) {
	slices.Sort(keys)
	if c.Size() == 1 {
		return keys, nil
	}
	bounds, err := splitters(c, keys, samples)
	if err != nil {
		return nil, err
	}
	if len(bounds) == 0 {
		return nil, nil
	}
	sendCounts, recvCounts := make([]int, c.Size()), make([]int, c.Size())
	for _, key := range keys {
		owner, _ := slices.BinarySearch(bounds, key)
		sendCounts[owner]++
	}
	if err := c.Alltoall(sendCounts, recvCounts); err != nil {
		return nil, err
	}
	total := 0
	for _, n := range recvCounts {
		total += n
	}
	mine := make([]T, total)
	if err := c.Alltoallv(keys, sendCounts, mine, recvCounts); err != nil {
		return nil, err
	}
	slices.Sort(mine)
	return mine, nil
}

func imbalance(c *mpi.Comm, n int) (float64, error) {
	extremes := [2]int{n, -n}
	if err := c.Allreduce(&extremes, &extremes, mpi.Max); err != nil {
		return 0, err
	}
	return float64(extremes[0]+1) / float64(1-extremes[1]), nil
}

func verify(c *mpi.Comm, keys []uint32) error {
	var highest uint32
	if c.Rank() > 0 {
		if _, err := c.Recv(&highest, c.Rank()-1, 0); err != nil {
			return err
		}
	}
	var problem error
	if len(keys) > 0 {
		if keys[0] < highest {
			problem = fmt.Errorf("%d follows %d", keys[0], highest)
		}
		highest = keys[len(keys)-1]
	}
	if next := c.Rank() + 1; next < c.Size() {
		if err := c.Send(highest, next, 0); err != nil {
			return err
		}
	}
	return c.Agree(problem)
}

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	keys := make([]uint32, 200*(world.Rank()%3))
	for i := range keys {
		keys[i] = rand.Uint32()
	}
	for samples := 2; samples <= 64; samples *= 2 {
		var err error
		if keys, err = redistribute(world, keys, samples); err != nil {
			return err
		}
		ratio, err := imbalance(world, len(keys))
		if err != nil {
			return err
		}
		if ratio < 1.2 {
			break
		}
	}
	return verify(world, keys)
}
