// The root deals out the parts that slices.Chunk yields.
package main

import (
	"slices"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() {
	mpi.Main(func(world *mpi.Comm) error {
		data := make([]int, 2*world.Size())
		if world.Rank() == 0 {
			dest := 0
			for part := range slices.Chunk(data, 2) {
				if dest > 0 {
					if err := world.Send(part, dest, 0); err != nil {
						return err
					}
				}
				dest++
			}
		} else if _, err := world.Recv(data[:2], 0, 0); err != nil {
			return err
		}
		return world.Barrier()
	})
}
