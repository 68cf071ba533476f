// The rounds of a shift, whose number a flag gives.
package main

import (
	"flag"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() {
	flag.Parse()
	mpi.Main(run)
}

var rounds = flag.Int("rounds", 3, "how often to shift")

func run(world *mpi.Comm) error {
	w, err := mpi.NewWindow[int](world, 1)
	if err != nil {
		return err
	}
	defer w.Free()
	for round := range *rounds {
		if err := w.Fence(); err != nil {
			return err
		}
		if err := w.Put([]int{round}, (world.Rank()+1)%world.Size(), 0); err != nil {
			return err
		}
	}
	return w.Fence()
}
