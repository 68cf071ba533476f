// The root pulls one part for each rank from an iterator.
package main

import (
	"iter"
	"slices"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() {
	mpi.Main(func(world *mpi.Comm) error {
		data := make([]int, 2*world.Size())
		if world.Rank() != 0 {
			_, err := world.Recv(data[:2], 0, 0)
			return err
		}
		next, stop := iter.Pull(slices.Chunk(data[2:], 2))
		defer stop()
		for dest := 1; ; dest++ {
			part, ok := next()
			if !ok {
				return nil
			}
			if err := world.Send(part, dest, 0); err != nil {
				return err
			}
		}
	})
}
