// A generic checksum is instantiated with floats.
package main

import "github.com/mpivet/mpivet/runtime/mpi"

func checksum[T any](c *mpi.Comm, v T) (T, error) {
	return mpi.AllreduceValue(c, v, mpi.BitXor) // BUG: argument
}

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	if _, err := checksum(world, uint64(7)); err != nil {
		return err
	}
	_, err := checksum(world, 0.5) // BUG: argument
	return err
}
