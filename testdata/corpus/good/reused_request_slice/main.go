// One slice of requests is reused, with a number of neighbours that is an argument.
package main

import (
	"os"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() {
	mpi.Main(run)
}

func run(world *mpi.Comm) error {
	k := 1 + len(os.Args)
	n := world.Size()
	reqs, in := make([]*mpi.Request, 2*k), make([]float64, k)
	for range 10 {
		used := 0
		for i := range k {
			reqs[used], reqs[used+1] = world.Irecv(&in[i], (world.Rank()+1)%n, i), world.Isend(1.0, (world.Rank()+n-1)%n, i)
			used += 2
		}
		if err := mpi.WaitAll(reqs[:used]...); err != nil {
			return err
		}
		clear(in)
	}
	return nil
}
