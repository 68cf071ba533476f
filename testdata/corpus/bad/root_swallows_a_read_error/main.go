// The root gives up quietly when it can't read, and the others wait for its broadcast.
package main

import (
	"log"
	"os"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() {
	mpi.Main(run)
}

func run(world *mpi.Comm) error {
	var data []byte
	if world.Rank() == 0 { // BUG: collective
		var err error
		if data, err = os.ReadFile("missing.txt"); err != nil { // BUG: collective
			log.Print(err)
			return nil // BUG: collective
		}
	}
	return world.Bcast(&data, 0) // BUG: collective
}
