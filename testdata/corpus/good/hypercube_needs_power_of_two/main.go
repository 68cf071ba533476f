// The partner is in range because other sizes take another path.
package main

import (
	"fmt"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	rank, size := world.Rank(), world.Size()
	sum := 1
	if size&(size-1) != 0 {
		return world.Allreduce(&sum, &sum, mpi.Sum)
	}
	for bit := 1; bit < size; bit <<= 1 {
		var in int
		if _, err := world.Sendrecv(sum, rank^bit, bit, &in, rank^bit, bit); err != nil {
			return err
		}
		sum += in
	}
	if got, want := sum, size; got != want {
		return fmt.Errorf("got %v, want %v", got, want)
	}
	return nil
}
