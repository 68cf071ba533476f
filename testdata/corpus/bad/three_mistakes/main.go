// Three mistakes that have nothing to do with each other.
package main

import (
	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() {
	mpi.Main(run)
}

func run(world *mpi.Comm) error {
	n := world.Size()
	var x float64
	if world.Rank() == 0 { // BUG: collective
		if err := world.Barrier(); err != nil { // BUG: collective
			return err
		}
	}
	buf := mpi.Alloc[float64](1)
	req := world.Isend(buf, (world.Rank()+1)%n, 0)                    // BUG: inflight
	mpi.Free(buf)                                                     // BUG: inflight
	if _, err := world.Recv(x, (world.Rank()+n-1)%n, 0); err != nil { // BUG: buftype
		return err
	}
	_, err := req.Wait()
	return err
}
