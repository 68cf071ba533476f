// The length of a local slice is the same everywhere, though its content is not.
package main

import (
	"math/rand/v2"
	"slices"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() {
	mpi.Main(run)
}

func run(world *mpi.Comm) error {
	var local []float64
	for i := range 700 {
		local = append(local, float64(i*world.Rank())+rand.Float64())
	}
	slices.Sort(local)
	scaled := slices.Clone(local)
	for start := 0; start < len(scaled); start += 256 {
		part := scaled[start:min(start+256, len(scaled))]
		if err := world.Allreduce(part, part, mpi.Sum); err != nil {
			return err
		}
	}
	for part := range slices.Chunk(local, 300) {
		if err := world.Allreduce(part, part, mpi.Sum); err != nil {
			return err
		}
	}
	return nil
}
