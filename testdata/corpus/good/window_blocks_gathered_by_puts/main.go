// Each rank puts a block into rank 0, whose length a flag gives.
package main

import (
	"flag"
	"fmt"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() {
	flag.Parse()
	mpi.Main(run)
}

var n = flag.Int("n", 16, "the length of a block")

func run(world *mpi.Comm) error {
	if *n < 2 {
		return fmt.Errorf("-n is %d", *n)
	}
	w, err := mpi.NewWindow[int](world, *n*world.Size())
	if err != nil {
		return err
	}
	defer w.Free()
	block := make([]int, *n)
	if err := w.Fence(); err != nil {
		return err
	}
	if err := w.Put(block, 0, world.Rank()**n); err != nil {
		return err
	}
	return w.Fence()
}
