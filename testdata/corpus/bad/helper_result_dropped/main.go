// A helper returns the request and its caller drops it.
package main

import "github.com/mpivet/mpivet/runtime/mpi"

func notify(c *mpi.Comm, dest int) *mpi.Request {
	return c.Isend(c.Rank(), dest, 0) // BUG: request
}

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	rank, size := world.Rank(), world.Size()
	left, right := (rank+size-1)%size, (rank+1)%size
	notify(world, right) // BUG: request
	var from int
	_, err := world.Recv(&from, left, 0)
	return err
}
