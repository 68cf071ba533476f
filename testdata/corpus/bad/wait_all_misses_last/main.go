// WaitAll gets three of the four requests.
package main

import "github.com/mpivet/mpivet/runtime/mpi"

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	rank, size := world.Rank(), world.Size()
	left, right := (rank+size-1)%size, (rank+1)%size
	var fromLeft, fromRight int
	var reqs [4]*mpi.Request
	reqs[0] = world.Irecv(&fromLeft, left, 0)
	reqs[1] = world.Irecv(&fromRight, right, 1)
	reqs[2] = world.Isend(rank, right, 0)
	reqs[3] = world.Isend(rank, left, 1) // BUG: request
	return mpi.WaitAll(reqs[:3]...)      // BUG: request
}
