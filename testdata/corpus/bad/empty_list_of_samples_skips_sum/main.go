//corpus:env BATCH=2

// A rank whose list has stayed empty skips the sum.
package main

import (
	"os"
	"strconv"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func share(all []float64, rank, size int) (mine []float64) {
	for k := rank; k < len(all); k += size {
		mine = append(mine, all[k])
	}
	return mine
}

func step(c *mpi.Comm) error {
	batch, err := strconv.Atoi(os.Getenv("BATCH"))
	if err != nil {
		return err
	}
	samples := share(make([]float64, batch), c.Rank(), c.Size())
	if len(samples) == 0 { // BUG: collective
		return nil
	}
	_, err = mpi.AllreduceValue(c, samples[0], mpi.Sum) // BUG: collective
	return err
}

func main() {
	mpi.Main(step)
}
