// A generic wrapper is instantiated with a map.
package main

import "github.com/mpivet/mpivet/runtime/mpi"

func share[T any](c *mpi.Comm, v *T) error {
	return c.Bcast(v, 0) // BUG: buftype
}

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	steps := 10
	if err := share(world, &steps); err != nil {
		return err
	}
	weights := map[int]float64{1: 0.5}
	return share(world, &weights) // BUG: buftype
}
