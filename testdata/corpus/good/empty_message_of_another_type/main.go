// An empty message suits any buffer, and Exscan ignores what rank 0 receives into.
package main

import "github.com/mpivet/mpivet/runtime/mpi"

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	rank, size := world.Rank(), world.Size()
	left, right := (rank+size-1)%size, (rank+1)%size
	var got []float64
	if _, err := world.Sendrecv([]byte{}, right, 0, &got, left, 0); err != nil {
		return err
	}
	if _, err := world.Sendrecv(struct{}{}, right, 0, make([]int, 1), left, 0); err != nil {
		return err
	}
	var mine any = []int{rank}
	if rank > 0 {
		mine = []byte(nil)
	}
	var all []int
	if err := world.Gatherv(mine, &all, nil, 0); err != nil {
		return err
	}
	var before any = new(int)
	if rank == 0 {
		before = []int{}
	}
	return world.Exscan(1, before, mpi.Sum)
}
