// Finalize is deferred in a function whose result becomes the exit code.
package main

import (
	"log"
	"os"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func realMain() int {
	env, err := mpi.Init()
	if err != nil {
		log.Print(err)
		return 1
	}
	defer env.Finalize()
	world := env.World()
	if world.Rank() < 0 {
		return 2
	}
	if err := world.Barrier(); err != nil {
		log.Print(err)
		return 1
	}
	return 0
}

func main() { os.Exit(realMain()) }
