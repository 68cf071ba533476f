// Both ranks of a pair apply one test to the same energies and temperatures before they swap states.
package main

import (
	"fmt"
	"math/rand/v2"

	"github.com/mpivet/mpivet/runtime/mpi"
)

type replica struct{ Beta, Energy float64 }

func gain(a, b replica) float64 { return (a.Beta - b.Beta) * (a.Energy - b.Energy) }

func main() { mpi.Main(run) }

func run(c *mpi.Comm) error {
	partner := c.Rank() ^ 1
	if partner >= c.Size() {
		return nil
	}
	state := rand.Float64()
	for range 10 {
		mine := replica{1 / float64(1+c.Rank()), state * rand.Float64()}
		var theirs replica
		if _, err := c.Sendrecv(&mine, partner, 0, &theirs, partner, 0); err != nil {
			return err
		}
		if gain(mine, theirs) > 0 {
			if _, err := c.Sendrecv(state, partner, 1, &state, partner, 1); err != nil {
				return err
			}
		}
	}
	fmt.Println(state)
	return nil
}
