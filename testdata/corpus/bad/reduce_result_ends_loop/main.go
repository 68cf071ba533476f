// The residual comes from Reduce, so only the root sees it and only the root goes on iterating.
package main

import "github.com/mpivet/mpivet/runtime/mpi"

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	local := 1.0
	for range 50 { // BUG: collective
		local /= 2
		var residual float64
		if err := world.Reduce(local, &residual, mpi.Max, 0); err != nil { // BUG: collective
			return err
		}
		if residual < 1e-3 { // BUG: collective
			break // BUG: collective
		}
	}
	return nil
}
