// Odd steps skip the rest of the loop, and the Wait with it.
package main

import (
	"fmt"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	rank, size := world.Rank(), world.Size()
	left, right := (rank+size-1)%size, (rank+1)%size
	for step := range 4 {
		req := world.Isend(step, right, 0) // BUG: request
		var in int
		if _, err := world.Recv(&in, left, 0); err != nil {
			return err
		}
		if step%2 == 1 { // BUG: request
			continue // BUG: request
		}
		fmt.Println("step", in)
		if _, err := req.Wait(); err != nil { // BUG: request
			return err
		}
	}
	return nil
}
