// The fields hold local values, but there are equally many on all ranks.
package main

import (
	"fmt"
	"slices"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	fields := make([][]float64, 3)
	for i := range fields {
		fields[i] = slices.Repeat([]float64{float64(world.Rank())}, 1+world.Rank())
	}
	for _, f := range fields {
		peak, err := mpi.AllreduceValue(world, slices.Max(f), mpi.Max)
		if err != nil {
			return err
		}
		if got, want := peak, float64(world.Size()-1); got != want {
			return fmt.Errorf("got %v, want %v", got, want)
		}
	}
	return nil
}
