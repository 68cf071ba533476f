// The program checks that all ranks have the same count, and then loops over its own.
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
	n := len(entries)
	least, err := mpi.AllreduceValue(world, n, mpi.Min)
	if err != nil {
		return err
	}
	most, err := mpi.AllreduceValue(world, n, mpi.Max)
	if err != nil {
		return err
	}
	if least != most {
		return errors.New("ranks see different files")
	}
	for range n {
		if err := world.Barrier(); err != nil {
			return err
		}
	}
	return nil
}
