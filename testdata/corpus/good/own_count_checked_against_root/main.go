// Each rank fails the job unless its count is the root's.
package main

import (
	"errors"
	"os"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() {
	mpi.Main(run)
}

func run(world *mpi.Comm) error {
	entries, _ := os.ReadDir(os.TempDir() + "/none")
	n, err := mpi.BcastValue(world, len(entries), 0)
	if err != nil {
		return err
	}
	if n != len(entries) {
		return errors.New("ranks see different files")
	}
	for range entries {
		if err := world.Barrier(); err != nil {
			return err
		}
	}
	return nil
}
