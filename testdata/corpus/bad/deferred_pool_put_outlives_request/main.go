// A helper returns its request, but a deferred Put has already given the buffer back.
//
//corpus:unseen
package main

import (
	"sync"

	"github.com/mpivet/mpivet/runtime/mpi"
)

var pool = sync.Pool{New: func() any { return new([64]float64) }}

func post(c *mpi.Comm, dest int) *mpi.Request {
	buf := pool.Get().(*[64]float64)
	defer pool.Put(buf) // BUG: inflight
	buf[0] = 1
	return c.Isend(buf, dest, 0) // BUG: inflight
} // BUG: inflight

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	rank, size := world.Rank(), world.Size()
	left, right := (rank+size-1)%size, (rank+1)%size
	req := post(world, right) // BUG: inflight
	if _, err := world.Recv(make([]float64, 64), left, 0); err != nil {
		return err
	}
	_, err := req.Wait() // BUG: inflight
	return err
}
