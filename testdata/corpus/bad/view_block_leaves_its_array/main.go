// The last face lies beyond the array.
package main

import "github.com/mpivet/mpivet/runtime/mpi"

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	rank, size := world.Rank(), world.Size()
	left, right := (rank+size-1)%size, (rank+1)%size
	const n = 6
	u := make([]float64, n*n*n)
	face := func(z int) *mpi.View[float64] { return mpi.Block(u, []int{n, n, n}, []int{0, 0, z}, []int{n, n, 1}) } // BUG: argument
	reqs := []*mpi.Request{
		world.Irecv(face(0), left, 0), world.Irecv(face(n), right, 1), // BUG: argument
		world.Issend(face(n-2), right, 0), world.Issend(face(1), left, 1),
	}
	for row := range n * n {
		u[row*n+2] = u[row*n+1]
		clear(u[row*n+2 : row*n+n-2])
	}
	if err := mpi.WaitAll(reqs...); err != nil {
		return err
	}
	_, err := world.Sendrecv(face(2), right, 2, make([]float64, n*n), left, 2)
	return err
}
