// InPlace stands wherever it may.
package main

import (
	"errors"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	rank, size := world.Rank(), world.Size()
	all, counts := make([]int, 2*size), make([]int, size)
	all[2*rank] = rank
	if err := world.Allgather(mpi.InPlace, all); err != nil {
		return err
	}
	for range all[2*(size-1)] {
		if err := world.Barrier(); err != nil {
			return err
		}
	}
	for i := range counts {
		counts[i] = 2
	}
	var mine any = make([]int, 2)
	if rank == 0 {
		mine = mpi.InPlace
	}
	steps := rank
	return errors.Join(
		world.Gather(mine, all, 0),
		world.Scatter(all, mine, 0),
		world.Allgatherv(mpi.InPlace, all, counts),
		world.Alltoall(mpi.InPlace, all),
		world.Alltoallv(mpi.InPlace, nil, all, counts),
		world.ReduceScatter(mpi.InPlace, all, mpi.Sum),
		world.ReduceScatter(all, all, mpi.Sum),
		world.Exscan(mpi.InPlace, all, mpi.Sum),
		world.Allreduce(mpi.InPlace, &steps, mpi.Max))
}
