// A rank forwards a buffer that it has not finished receiving.
//
//corpus:unseen
package main

import "github.com/mpivet/mpivet/runtime/mpi"

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	rank, size := world.Rank(), world.Size()
	prev, next := rank-1, rank+1
	if rank == 0 {
		prev = mpi.ProcNull
	}
	if next == size {
		next = mpi.ProcNull
	}
	chunk := make([]float32, 32)
	req := world.Irecv(chunk, prev, 0)                 // BUG: inflight
	if err := world.Send(chunk, next, 0); err != nil { // BUG: inflight
		return err
	}
	_, err := req.Wait() // BUG: inflight
	return err
}
