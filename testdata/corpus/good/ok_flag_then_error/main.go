// The root says whether it succeeded, and every rank leaves quietly if not.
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
	var err error
	ok := true
	if world.Rank() == 0 {
		data, err = os.ReadFile("missing.txt")
		ok = err == nil
	}
	if err := world.Bcast(&ok, 0); err != nil {
		return err
	}
	if err != nil {
		log.Print(err)
		return nil
	}
	if !ok {
		return nil
	}
	return world.Bcast(&data, 0)
}
