// A worker with no files sends nothing, but the root waits for each.
package main

import (
	"fmt"
	"path/filepath"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() {
	mpi.Main(run)
}

func run(world *mpi.Comm) error {
	if world.Rank() == 0 {
		for r := 1; r < world.Size(); r++ {
			if _, err := world.Recv(new(int), r, 0); err != nil { // BUG: deadlock
				return err
			}
		}
		return nil
	}
	files, _ := filepath.Glob(fmt.Sprintf("part-%d-*", world.Rank()))
	if len(files) == 0 { // BUG: deadlock
		return nil // BUG: deadlock
	}
	return world.Send(len(files), 0, 0) // BUG: deadlock
}
