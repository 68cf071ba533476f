// A shared seed gives every rank the same permutation of partners.
package main

import (
	"flag"
	"math/rand/v2"
	"slices"

	"github.com/mpivet/mpivet/runtime/mpi"
)

var seed = flag.Uint64("seed", 1, "shared seed")

func main() {
	flag.Parse()
	mpi.Main(func(c *mpi.Comm) error {
		rng := rand.New(rand.NewPCG(*seed, 2))
		value := float64(c.Rank())
		for range 6 {
			order := rng.Perm(c.Size())
			at := slices.Index(order, c.Rank())
			if at^1 < len(order) {
				var other float64
				if _, err := c.Sendrecv(value, order[at^1], 0, &other, order[at^1], 0); err != nil {
					return err
				}
				value = (value + other) / 2
			}
			rng.Shuffle(len(order), func(i, j int) { order[i], order[j] = order[j], order[i] })
			if err := c.Bcast(&value, order[0]); err != nil {
				return err
			}
		}
		return nil
	})
}
