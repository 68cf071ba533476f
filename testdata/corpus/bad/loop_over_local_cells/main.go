// Cells are dealt out in turn, so ranks own different numbers, and each cell costs one Allreduce.
package main

import "github.com/mpivet/mpivet/runtime/mpi"

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	var mine []int
	for cell := range 13 {
		if cell%world.Size() == world.Rank() { // BUG: collective
			mine = append(mine, cell)
		}
	}
	for _, cell := range mine { // BUG: collective
		var peak int
		if err := world.Allreduce(cell, &peak, mpi.Max); err != nil { // BUG: collective
			return err
		}
	}
	return nil
}
