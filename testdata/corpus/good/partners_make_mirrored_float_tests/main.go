// The rank with the lower cost sends its solution, and its partner makes the mirrored test to receive it.
package main

import (
	"fmt"
	"math/rand/v2"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() { mpi.Main(run) }

func run(c *mpi.Comm) error {
	partner := c.Rank() ^ 1
	if partner >= c.Size() {
		return nil
	}
	solution := make([]float64, 8)
	for range 5 {
		cost := rand.Float64()
		var other float64
		if _, err := c.Sendrecv(cost, partner, 0, &other, partner, 0); err != nil {
			return err
		}
		if cost < other {
			if err := c.Send(solution, partner, 1); err != nil {
				return err
			}
		} else if other < cost {
			if _, err := c.Recv(solution, partner, 1); err != nil {
				return err
			}
		}
	}
	fmt.Println(solution)
	return nil
}
