// The lower rank of a pair sends its verdict only if it accepts, but its partner always waits.
package main

import (
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func accept(mine, theirs float64) bool {
	delta := theirs - mine
	return delta <= 0 || rand.Float64() < math.Exp(-10*delta)
}

func main() { mpi.Main(run) }

func run(c *mpi.Comm) error {
	partner := c.Rank() ^ 1
	if partner >= c.Size() {
		return nil
	}
	for range 20 {
		energy := rand.Float64()
		var other float64
		if _, err := c.Sendrecv(energy, partner, 0, &other, partner, 0); err != nil { // BUG: deadlock
			return err
		}
		swap := false
		if c.Rank() < partner {
			if accept(energy, other) { // BUG: deadlock
				swap = true
				if err := c.Send(swap, partner, 1); err != nil { // BUG: deadlock
					return err
				}
			}
		} else if _, err := c.Recv(&swap, partner, 1); err != nil { // BUG: deadlock
			return err
		}
		fmt.Println(swap)
	}
	return nil
}
