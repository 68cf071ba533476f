// Requests are completed by as many calls of WaitAny as were started.
package main

import (
	"math/rand/v2"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() {
	mpi.Main(run)
}

func run(world *mpi.Comm) error {
	k := 1 + rand.IntN(3)
	var reqs []*mpi.Request
	in := make([]int, k)
	for i := range k {
		reqs = append(reqs, world.Irecv(&in[i], world.Rank(), i), world.Isend(i, world.Rank(), i))
	}
	for left := 2 * k; left > 0; left-- {
		if _, _, err := mpi.WaitAny(reqs...); err != nil {
			return err
		}
	}
	in[0]++
	return nil
}
