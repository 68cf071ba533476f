// A wrapper sends slices of floats as they are and everything else as JSON.
package main

import (
	"encoding/json"
	"errors"
	"fmt"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func share(c *mpi.Comm, v any) error {
	if floats, ok := v.([]float64); ok {
		return c.Bcast(floats, 0)
	}
	switch v.(type) {
	case *int, *float64:
		return c.Bcast(v, 0)
	}
	data, err := json.Marshal(v)
	if err != nil {
		return err
	}
	if err := c.Bcast(&data, 0); err != nil {
		return err
	}
	return json.Unmarshal(data, v)
}

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	n, weights := 3, map[string]int{}
	if world.Rank() == 0 {
		weights["a"] = 1
	}
	if err := errors.Join(share(world, []float64{1}), share(world, &n), share(world, &weights)); err != nil {
		return err
	}
	if got, want := weights["a"], 1; got != want {
		return fmt.Errorf("got %v, want %v", got, want)
	}
	return nil
}
