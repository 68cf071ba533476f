// A rank with no transfers skips NewExchange.
package main

import "github.com/mpivet/mpivet/runtime/mpi"

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	rank, size := world.Rank(), world.Size()
	left, right := (rank+size-1)%size, (rank+1)%size
	if rank >= 2 { // BUG: collective
		return nil
	}
	left, right = 1-rank, 1-rank
	out, in := []int{rank, rank}, make([]int, 2)
	x, err := mpi.NewExchange(world, // BUG: collective
		mpi.SendTo(out, right, 0),
		mpi.RecvFrom(in, left, 0))
	if err != nil {
		return err
	}
	defer x.Free()
	if err := x.Run(); err != nil {
		return err
	}
	return nil
}
