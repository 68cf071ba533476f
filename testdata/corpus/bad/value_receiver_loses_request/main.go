// The method appends to a copy of the batch, so flush finds no request.
package main

import "github.com/mpivet/mpivet/runtime/mpi"

type batch struct{ reqs []*mpi.Request }

func (b batch) send(c *mpi.Comm, x, dest int) {
	b.reqs = append(b.reqs, c.Isend(x, dest, 0)) // BUG: request
} // BUG: request

func (b batch) flush() error { return mpi.WaitAll(b.reqs...) } // BUG: request

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	rank, size := world.Rank(), world.Size()
	left, right := (rank+size-1)%size, (rank+1)%size
	var b batch
	b.send(world, rank, right) // BUG: request
	var in int
	if _, err := world.Recv(&in, left, 0); err != nil {
		return err
	}
	return b.flush() // BUG: request
}
