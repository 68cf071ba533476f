// A long loop keeps four sends in flight, each with its own buffer.
package main

import (
	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() {
	mpi.Main(run)
}

func run(world *mpi.Comm) error {
	n := world.Size()
	right, left := (world.Rank()+1)%n, (world.Rank()+n-1)%n
	const window = 5
	var reqs [window]*mpi.Request
	var bufs [window][8]float64
	for i := range 1003 {
		slot := i % window
		if _, err := reqs[slot].Wait(); err != nil {
			return err
		}
		bufs[slot][0] = float64(i)
		reqs[slot] = world.Isend(bufs[slot][:], right, 0)
		var in [8]float64
		if _, err := world.Recv(&in, left, 0); err != nil {
			return err
		}
	}
	return mpi.WaitAll(reqs[:]...)
}
