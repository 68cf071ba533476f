// A rank whose tile is at rest skips the step, and leaves its neighbours waiting.
//
//corpus:unseen
package main

import (
	"math"
	"math/rand/v2"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() { mpi.Main(run) }

func run(c *mpi.Comm) error {
	left, right := (c.Rank()+c.Size()-1)%c.Size(), (c.Rank()+1)%c.Size()
	u := []float64{0, rand.Float64(), rand.Float64(), 0}
	for range 3 {
		resting := math.Abs(u[1]-u[2]) < 0.01
		if resting { // BUG: deadlock
			continue
		}
		if _, err := c.Sendrecv(&u[2], right, 0, &u[0], left, 0); err != nil { // BUG: deadlock
			return err
		}
		if _, err := c.Sendrecv(&u[1], left, 1, &u[3], right, 1); err != nil { // BUG: deadlock
			return err
		}
		u[1], u[2] = (u[0]+u[2])/2, (u[1]+u[3])/2
	}
	return nil
}
