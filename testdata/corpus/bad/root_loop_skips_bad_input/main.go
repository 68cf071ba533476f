// The root skips an input that it can't read, and with it the broadcast.
package main

import (
	"os"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() {
	mpi.Main(run)
}

func run(world *mpi.Comm) error {
	for _, name := range []string{"a.txt", "b.txt"} {
		var data []byte
		if world.Rank() == 0 { // BUG: collective
			var err error
			if data, err = os.ReadFile(name); err != nil { // BUG: collective
				continue // BUG: collective
			}
		}
		if err := world.Bcast(&data, 0); err != nil { // BUG: collective
			return err
		}
	}
	return nil
}
