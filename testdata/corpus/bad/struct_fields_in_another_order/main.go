// The two sides declare the same fields in different orders.
package main

import "github.com/mpivet/mpivet/runtime/mpi"

type sent struct {
	ID   int64
	Mass float64
}

type received struct {
	Mass float64
	ID   int64
}

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	rank, size := world.Rank(), world.Size()
	left, right := (rank+size-1)%size, (rank+1)%size
	var in received
	req := world.Irecv(&in, left, 3)                                   // BUG: buftype
	if err := world.Send(sent{ID: 1, Mass: 2}, right, 3); err != nil { // BUG: buftype
		return err
	}
	_, err := req.Wait() // BUG: buftype
	return err
}
