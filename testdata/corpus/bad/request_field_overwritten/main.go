// Both sends store their request in one field.
package main

import "github.com/mpivet/mpivet/runtime/mpi"

type link struct {
	comm    *mpi.Comm
	pending *mpi.Request
}

func (l *link) post(x float64, dest, tag int) {
	l.pending = l.comm.Isend(x, dest, tag) // BUG: request
}

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	rank, size := world.Rank(), world.Size()
	left, right := (rank+size-1)%size, (rank+1)%size
	l := &link{comm: world}
	l.post(1, right, 0) // BUG: request
	l.post(2, left, 1)  // BUG: request
	var x float64
	if _, err := world.Recv(&x, left, 0); err != nil {
		return err
	}
	if _, err := world.Recv(&x, right, 1); err != nil {
		return err
	}
	_, err := l.pending.Wait() // BUG: request
	return err
}
