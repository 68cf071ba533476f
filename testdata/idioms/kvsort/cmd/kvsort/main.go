// Command kvsort sorts random keys into one bucket per rank.
package main

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"

	"github.com/mpivet/mpivet/runtime/mpi"

	"kvsort/internal/args"
)

func main() {
	a, err := args.Parse(os.Args[1:])
	if err != nil {
		fmt.Fprintln(os.Stderr, "kvsort:", err)
		os.Exit(2)
	}
	mpi.Main(func(world *mpi.Comm) error {
		for round := range a.Rounds {
			mine, err := bucketSort(world, a, round)
			if err != nil {
				return err
			}
			if a.Verify {
				if err := verify(world, mine); err != nil {
					return err
				}
			}
			sizes := make([]int, world.Size())
			if err := world.Allgather(len(mine), sizes); err != nil {
				return err
			}
			if world.Rank() == 0 {
				fmt.Println("round", round, "buckets", sizes)
			}
		}
		return nil
	})
}

func bucketSort(c *mpi.Comm, a args.Args, round int) ([]int, error) {
	rng := rand.New(rand.NewPCG(uint64(round), uint64(c.Rank())))
	keys, counts := make([]int, a.Keys), make([]int, c.Size())
	for i := range keys {
		keys[i] = rng.IntN(1 << a.Bits)
		if a.Skewed {
			keys[i] = rng.IntN(keys[i] + 1)
		}
		counts[keys[i]*c.Size()>>a.Bits]++
	}
	slices.Sort(keys)
	var mine []int
	if err := c.Alltoallv(keys, counts, &mine, nil); err != nil {
		return nil, err
	}
	slices.Sort(mine)
	return mine, nil
}

func verify(c *mpi.Comm, mine []int) error {
	up, down := c.Rank()+1, c.Rank()-1
	if up == c.Size() {
		up = mpi.ProcNull
	}
	if down < 0 {
		down = mpi.ProcNull
	}
	top, below := -1, -1
	if len(mine) > 0 {
		top = mine[len(mine)-1]
	}
	if _, err := c.Sendrecv(top, up, 0, &below, down, 0); err != nil {
		return err
	}
	var bad error
	if len(mine) > 0 && below > mine[0] {
		bad = errors.New("buckets overlap")
	}
	return c.Agree(bad)
}
