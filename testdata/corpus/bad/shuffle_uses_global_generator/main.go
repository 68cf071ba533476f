//corpus:unseen

// The shuffle uses the global generator, which differs between ranks.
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
			rand.Shuffle(len(order), func(i, j int) { order[i], order[j] = order[j], order[i] }) // BUG: collective
			if err := c.Bcast(&value, order[0]); err != nil {                                    // BUG: collective
				return err
			}
		}
		return nil
	})
}
