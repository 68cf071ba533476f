// The root broadcasts -1 and leaves if it can't read.
package main

import (
	"os"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() {
	mpi.Main(run)
}

func run(world *mpi.Comm) error {
	var data []byte
	n := -1
	if world.Rank() == 0 {
		var err error
		if data, err = os.ReadFile("missing.txt"); err != nil {
			return world.Bcast(&n, 0)
		}
		n = len(data)
	}
	if err := world.Bcast(&n, 0); err != nil || n < 0 {
		return err
	}
	if world.Rank() != 0 {
		data = make([]byte, n)
	}
	return world.Bcast(data, 0)
}
