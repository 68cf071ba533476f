// An op made for int64 is applied to float64.
package main

import "github.com/mpivet/mpivet/runtime/mpi"

var larger = mpi.NewOp("larger", func(a, b int64) int64 { return max(a, b) }) // BUG: argument

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	var peak float64
	return world.Allreduce(1.5, &peak, larger) // BUG: argument
}
