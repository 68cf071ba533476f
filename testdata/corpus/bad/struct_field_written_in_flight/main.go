// A field of a struct is updated through a method while the whole struct is being sent.
//
//corpus:unseen
package main

import "github.com/mpivet/mpivet/runtime/mpi"

type header struct {
	Step int
	Time float64
}

func (h *header) advance() {
	h.Step++ // BUG: inflight
}

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	rank, size := world.Rank(), world.Size()
	left, right := (rank+size-1)%size, (rank+1)%size
	h := &header{Step: rank}
	req := world.Isend(h, right, 0) // BUG: inflight
	h.advance()                     // BUG: inflight
	var theirs header
	if _, err := world.Recv(&theirs, left, 0); err != nil {
		return err
	}
	_, err := req.Wait() // BUG: inflight
	return err
}
