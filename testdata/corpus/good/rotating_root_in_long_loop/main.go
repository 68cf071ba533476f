// The root moves on by a counter of its own in a long loop.
package main

import (
	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() {
	mpi.Main(run)
}

func run(world *mpi.Comm) error {
	root, got := 0, 0
	for range 5003 {
		if world.Rank() == root {
			for r := range world.Size() {
				if r != root {
					if _, err := world.Recv(&got, r, 0); err != nil {
						return err
					}
				}
			}
		} else if err := world.Send(1, root, 0); err != nil {
			return err
		}
		if root++; root == world.Size() {
			root = 0
		}
	}
	return world.Bcast(&got, root)
}
