// Shares are equal, although each rank computes its bounds from its rank.
package main

import (
	"os"
	"strconv"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() {
	mpi.Main(run)
}

func run(world *mpi.Comm) error {
	n := 24
	if len(os.Args) > 1 {
		n, _ = strconv.Atoi(os.Args[1])
	}
	chunk := n / world.Size()
	lo, hi := world.Rank()*chunk, (world.Rank()+1)*chunk
	for i := lo; i < hi; i++ {
		if _, err := mpi.AllreduceValue(world, i, mpi.Sum); err != nil {
			return err
		}
	}
	local := make([]float64, hi-lo)
	for range local {
		if err := world.Barrier(); err != nil {
			return err
		}
	}
	return nil
}
