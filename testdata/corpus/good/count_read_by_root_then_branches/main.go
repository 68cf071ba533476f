// The root broadcasts a count, and then both sides loop in their own branch.
package main

import (
	"path/filepath"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() {
	mpi.Main(run)
}

func run(world *mpi.Comm) error {
	var names []string
	if world.Rank() == 0 {
		names, _ = filepath.Glob("*.go")
	}
	n, err := mpi.BcastValue(world, len(names), 0)
	if err != nil {
		return err
	}
	if world.Rank() == 0 {
		for _, name := range names {
			if err := world.Bcast(&name, 0); err != nil {
				return err
			}
		}
		return nil
	}
	for i := n; i > 0; i-- {
		var name string
		if err := world.Bcast(&name, 0); err != nil {
			return err
		}
	}
	return nil
}
