// A receive has room to spare, which a plan does not allow.
package main

import "github.com/mpivet/mpivet/runtime/mpi"

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	rank, size := world.Rank(), world.Size()
	left, right := (rank+size-1)%size, (rank+1)%size
	out, in := []int{rank, rank}, make([]int, 3)
	x, err := mpi.NewExchange(world,
		mpi.SendTo(out, right, 0), // BUG: argument
		mpi.RecvFrom(in, left, 0)) // BUG: argument
	if err != nil {
		return err
	}
	defer x.Free()
	if err := x.Run(); err != nil {
		return err
	}
	return world.Barrier()
}
