// Ranks run the exchange different numbers of times.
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
	for range 2 + rank%2 {
		if err := x.Run(); err != nil { // BUG: deadlock
			return err
		}
	}
	return nil
}
