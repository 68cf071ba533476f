// Rank 0 has nothing new to send, and skips the run.
package main

import "github.com/mpivet/mpivet/runtime/mpi"

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	rank, size := world.Rank(), world.Size()
	left, right := (rank+size-1)%size, (rank+1)%size
	out, in := []int{rank, rank}, make([]int, 2)
	x, err := mpi.NewExchange(world,
		mpi.SendTo(out, right, 0),
		mpi.RecvFrom(in, left, 0))
	if err != nil {
		return err
	}
	defer x.Free()
	if rank > 0 {
		if err := x.Run(); err != nil { // BUG: deadlock
			return err
		}
	}
	return world.Barrier()
}
