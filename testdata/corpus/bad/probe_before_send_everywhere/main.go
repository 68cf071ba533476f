// Every rank probes for its neighbour's message before it sends its own.
package main

import "github.com/mpivet/mpivet/runtime/mpi"

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	rank, size := world.Rank(), world.Size()
	left, right := (rank+size-1)%size, (rank+1)%size
	status, err := world.Probe(left, 0) // BUG: deadlock
	if err != nil {
		return err
	}
	in := make([]int, status.Count)
	_, err = world.Sendrecv([]int{rank}, right, 0, in, left, 0) // BUG: deadlock
	return err
}
