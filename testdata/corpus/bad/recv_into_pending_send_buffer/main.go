// A blocking receive overwrites the buffer of a pending send.
//
//corpus:unseen
package main

import "github.com/mpivet/mpivet/runtime/mpi"

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	rank, size := world.Rank(), world.Size()
	left, right := (rank+size-1)%size, (rank+1)%size
	block := []int{rank, rank}
	req := world.Isend(block, right, 0)                   // BUG: inflight
	if _, err := world.Recv(block, left, 0); err != nil { // BUG: inflight
		return err
	}
	_, err := req.Wait() // BUG: inflight
	return err
}
