// A float32 is summed into a float64.
package main

import "github.com/mpivet/mpivet/runtime/mpi"

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	var local float32 = 1.5
	var total float64
	return world.Allreduce(local, &total, mpi.Sum) // BUG: buftype
}
