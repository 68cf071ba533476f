// The conditions mention the rank but hold on every rank.
package main

import "github.com/mpivet/mpivet/runtime/mpi"

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	rank, size := world.Rank(), world.Size()
	if rank < size {
		if err := world.Barrier(); err != nil {
			return err
		}
	}
	if rank >= 0 && size > 0 {
		if err := world.Barrier(); err != nil {
			return err
		}
	}
	if rank == mpi.ProcNull {
		return nil
	}
	return world.Barrier()
}
