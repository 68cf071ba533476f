// The helper that starts the job also defers its end.
package main

import (
	"log"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func setup() *mpi.Comm {
	env, err := mpi.Init()
	if err != nil {
		log.Fatal(err)
	}
	defer env.Finalize() // BUG: lifecycle
	return env.World()   // BUG: lifecycle
}

func main() {
	world := setup()                        // BUG: lifecycle
	if err := world.Barrier(); err != nil { // BUG: lifecycle
		log.Fatal(err)
	}
}
