// Particles are grouped by cell through a map and flattened again, which loses none.
package main

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"

	"github.com/mpivet/mpivet/runtime/mpi"
)

var count = flag.Int("particles", 6, "particles on each rank")

func main() {
	flag.Parse()
	mpi.Main(run)
}

func run(c *mpi.Comm) error {
	cells := map[int][]float64{}
	for range *count {
		x := rand.Float64()
		cell := int(x * 4)
		cells[cell] = append(cells[cell], x)
	}
	var ordered []float64
	for _, cell := range slices.Sorted(maps.Keys(cells)) {
		ordered = append(ordered, cells[cell]...)
	}
	if len(ordered) == 0 {
		return nil
	}
	if err := c.Allreduce(mpi.InPlace, ordered, mpi.Sum); err != nil {
		return err
	}
	fmt.Println(ordered)
	return nil
}
