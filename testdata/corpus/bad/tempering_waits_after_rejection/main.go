// The upper rank waits for a temperature even after a rejection.
package main

import (
	"math"
	"math/rand/v2"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func attempt(c *mpi.Comm, partner int, energy float64, beta *float64) error {
	if c.Rank() > partner {
		if err := c.Send([]float64{energy, *beta}, partner, 1); err != nil {
			return err
		}
		var accepted bool
		if _, err := c.Recv(&accepted, partner, 2); err != nil { // BUG: deadlock
			return err
		}
		_, err := c.Recv(beta, partner, 3) // BUG: deadlock
		return err
	}
	var theirs [2]float64
	if _, err := c.Recv(&theirs, partner, 1); err != nil { // BUG: deadlock
		return err
	}
	accepted := rand.Float64() < math.Exp((*beta-theirs[1])*(energy-theirs[0]))
	if err := c.Send(accepted, partner, 2); err != nil || !accepted {
		return err
	}
	old := *beta
	*beta = theirs[1]
	return c.Send(old, partner, 3) // BUG: deadlock
}

func main() {
	mpi.Main(func(c *mpi.Comm) error {
		beta := 1 / float64(c.Rank()+1)
		for sweep := range 40 {
			energy := 10 * rand.NormFloat64()
			partner := ((c.Rank() + sweep%2) ^ 1) - sweep%2
			if partner >= 0 && partner < c.Size() {
				if err := attempt(c, partner, energy, &beta); err != nil { // BUG: deadlock
					return err
				}
			}
			if sweep%10 == 9 {
				if err := c.Reduce(energy, &energy, mpi.Min, 0); err != nil { // BUG: deadlock
					return err
				}
			}
		}
		return nil
	})
}
