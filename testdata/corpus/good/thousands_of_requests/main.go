// Many requests are started at once.
package main

import (
	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() {
	mpi.Main(run)
}

func run(world *mpi.Comm) error {
	const count = 2000
	n := world.Size()
	in := make([]int, count)
	reqs := make([]*mpi.Request, 0, 2*count)
	for i := range count {
		reqs = append(reqs, world.Irecv(&in[i], (world.Rank()+n-1)%n, i), world.Isend(i, (world.Rank()+1)%n, i))
	}
	if err := mpi.WaitAll(reqs...); err != nil {
		return err
	}
	in[0] = in[count-1]
	return nil
}
