// Command qlinesearch fits a logistic model with a serial optimiser on one rank, served by all.
package main

import (
	"errors"
	"flag"
	"fmt"

	"github.com/mpivet/mpivet/runtime/mpi"

	"qlinesearch/internal/descent"
	"qlinesearch/internal/objective"
)

func main() {
	dim := flag.Int("dim", 5, "features")
	rows := flag.Int("rows", 60, "examples on each rank")
	driver := flag.Int("driver", -1, "rank of the optimiser; negative counts from the end")
	flag.Parse()
	mpi.Main(func(world *mpi.Comm) error {
		root := *driver
		if root < 0 {
			root += world.Size()
		}
		if root < 0 || root >= world.Size() || *dim < 1 {
			return errors.New("bad driver or dimension")
		}
		l := objective.New(world, root, *dim, *rows)
		if world.Rank() != root {
			return l.Serve()
		}
		f, err := descent.Minimize(l, make([]float64, *dim), 25)
		if err != nil {
			return err
		}
		fmt.Printf("loss %.4f\n", f)
		return l.Stop()
	})
}
