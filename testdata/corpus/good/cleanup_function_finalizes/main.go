// Set-up returns a function that finalizes, and deferred calls run in a safe order.
package main

import (
	"fmt"
	"log"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func setup() (*mpi.Comm, func()) {
	env, err := mpi.Init()
	if err != nil {
		log.Fatal(err)
	}
	return env.World(), func() {
		if err := env.Finalize(); err != nil {
			log.Fatal(err)
		}
	}
}

func main() {
	world, cleanup := setup()
	defer cleanup()
	private, err := world.Dup()
	if err != nil {
		log.Fatal(err)
	}
	defer private.Free()
	defer func() {
		if err := private.Barrier(); err != nil {
			log.Fatal(err)
		}
	}()
	fmt.Println("rank", private.Rank())
}
