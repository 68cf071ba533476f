//corpus:unseen

// A rank leaves when it has no keys left.
package main

import (
	"math"
	"math/rand/v2"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func median(c *mpi.Comm, keys []int) (int, error) {
	total, err := mpi.AllreduceValue(c, len(keys), mpi.Sum)
	if err != nil {
		return 0, err
	}
	for k := total / 2; ; {
		if len(keys) == 0 { // BUG: collective
			return 0, nil // BUG: collective
		}
		proposal := math.MinInt // BUG: collective
		if len(keys) > 0 {
			proposal = keys[rand.IntN(len(keys))]
		}
		pivot, err := mpi.AllreduceValue(c, proposal, mpi.Max) // BUG: collective
		if err != nil {
			return 0, err
		}
		var less, greater []int
		for _, key := range keys {
			if key < pivot {
				less = append(less, key)
			} else if key > pivot {
				greater = append(greater, key)
			}
		}
		counts := []int{len(less), len(keys) - len(greater)}
		if err := c.Allreduce(counts, counts, mpi.Sum); err != nil { // BUG: collective
			return 0, err
		}
		switch {
		case k < counts[0]:
			keys = less
		case k >= counts[1]:
			keys, k = greater, k-counts[1]
		default:
			return pivot, nil
		}
	}
}

func main() {
	mpi.Main(func(c *mpi.Comm) error {
		_, err := median(c, rand.Perm(9+c.Rank())) // BUG: collective
		return err
	})
}
