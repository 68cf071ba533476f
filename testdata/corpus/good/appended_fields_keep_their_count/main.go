// Fields hold local data, but there are as many on every rank.
package main

import (
	"os"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() {
	mpi.Main(run)
}

type field struct {
	name   string
	data   []float64
	output bool
}

func run(world *mpi.Comm) error {
	var fields []*field
	for _, name := range append(os.Args[1:], "u", "v") {
		fields = append(fields, &field{name, make([]float64, 3+world.Rank()), name != "v"})
	}
	for _, f := range fields {
		if f.output {
			if err := world.BarrierTag(f.name); err != nil {
				return err
			}
		}
	}
	return nil
}
