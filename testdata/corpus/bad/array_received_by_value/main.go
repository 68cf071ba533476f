// An array is a value, so the reduction has nowhere to write.
package main

import (
	"fmt"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	local := [3]float64{1, 2, 3}
	var centre [3]float64
	if err := world.Allreduce(local, centre, mpi.Sum); err != nil { // BUG: buftype
		return err
	}
	fmt.Println(centre)
	return nil
}
