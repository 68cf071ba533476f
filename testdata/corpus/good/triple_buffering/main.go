// Three buffers take turns in a long loop.
package main

import (
	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() {
	mpi.Main(run)
}

func run(world *mpi.Comm) error {
	n := world.Size()
	var bufs [3][16]float64
	var reqs [3]*mpi.Request
	for step := range 3001 {
		if _, err := reqs[step%3].Wait(); err != nil {
			return err
		}
		if step >= 2 {
			if _, err := reqs[(step+1)%3].Wait(); err != nil {
				return err
			}
			bufs[(step+1)%3][0]++
		}
		reqs[step%3] = world.Irecv(&bufs[step%3], (world.Rank()+1)%n, step)
		if err := world.Barrier(); err != nil {
			return err
		}
		if err := world.Send([16]float64{}, (world.Rank()+n-1)%n, step); err != nil {
			return err
		}
	}
	return mpi.WaitAll(reqs[:]...)
}
