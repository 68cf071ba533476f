// Ranks hold values of different types, and every arm makes the same reduction.
package main

import (
	"fmt"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func weigh(c *mpi.Comm, v any) (float64, error) {
	switch v := v.(type) {
	case int:
		return mpi.AllreduceValue(c, float64(v), mpi.Sum)
	case []float64:
		return mpi.AllreduceValue(c, v[0], mpi.Sum)
	default:
		return 0, fmt.Errorf("cannot weigh a %T", v)
	}
}

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	var v any = 1
	if world.Rank()%2 == 1 {
		v = []float64{1}
	}
	total, err := weigh(world, v)
	if err != nil {
		return err
	}
	if got, want := total, float64(world.Size()); got != want {
		return fmt.Errorf("got %v, want %v", got, want)
	}
	return nil
}
