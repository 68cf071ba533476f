// The buffer for the neighbour's particles is as long as this rank's own message.
package main

import (
	"math/rand/v2"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() { mpi.Main(run) }

func run(c *mpi.Comm) error {
	left, right := (c.Rank()+c.Size()-1)%c.Size(), (c.Rank()+1)%c.Size()
	var leaving []float64
	for range 1000 {
		if x := rand.Float64(); x > 0.5 {
			leaving = append(leaving, x)
		}
	}
	var coming int
	if _, err := c.Sendrecv(len(leaving), right, 0, &coming, left, 0); err != nil {
		return err
	}
	inbox := make([]float64, len(leaving))
	_, err := c.Sendrecv(leaving, right, 1, inbox, left, 1) // BUG: deadlock
	return err
}
