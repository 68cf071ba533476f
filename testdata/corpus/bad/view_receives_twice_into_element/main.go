// A list of ghosts names one twice.
package main

import "github.com/mpivet/mpivet/runtime/mpi"

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	rank, size := world.Rank(), world.Size()
	left, right := (rank+size-1)%size, (rank+1)%size
	u := make([]int, 8)
	ghosts := mpi.Indexed(u, []int{5, 7, 5})                   // BUG: argument
	_, err := world.Sendrecv(u[:3], right, 0, ghosts, left, 0) // BUG: argument
	return err
}
