// A rank whose share of the items is empty returns before the Allreduce.
//
//corpus:run -n 8
package main

import (
	"flag"
	"fmt"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func share(items []float64, rank, size int) []float64 {
	return items[rank*len(items)/size : (rank+1)*len(items)/size]
}

func total(c *mpi.Comm, mine []float64) (float64, error) {
	if len(mine) == 0 { // BUG: collective
		return 0, nil // BUG: collective
	}
	sum := 0.0
	for _, x := range mine {
		sum += x
	}
	return mpi.AllreduceValue(c, sum, mpi.Sum) // BUG: collective
}

var itemCount = flag.Int("items", 5, "number of items")

func main() {
	flag.Parse()
	mpi.Main(run)
}

func run(world *mpi.Comm) error {
	items := make([]float64, *itemCount)
	sum, err := total(world, share(items, world.Rank(), world.Size())) // BUG: collective
	if err != nil {
		return err
	}
	fmt.Println(sum)
	return nil
}
