// Deferred calls run last first, so Finalize comes before the deferred barrier.
package main

import (
	"fmt"
	"log"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() {
	env, err := mpi.Init()
	if err != nil {
		log.Fatal(err)
	}
	world := env.World()
	defer func() { // BUG: lifecycle
		if err := world.Barrier(); err != nil { // BUG: lifecycle
			log.Fatal(err)
		}
	}() // BUG: lifecycle
	defer env.Finalize() // BUG: lifecycle
	fmt.Println("rank", world.Rank())
} // BUG: lifecycle
