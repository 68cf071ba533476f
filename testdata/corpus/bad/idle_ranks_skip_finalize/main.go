// Ranks with nothing to do return from main without Finalize.
package main

import (
	"fmt"
	"log"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() {
	env, err := mpi.Init() // BUG: lifecycle
	if err != nil {
		log.Fatal(err)
	}
	if env.World().Rank() > 1 { // BUG: lifecycle
		return // BUG: lifecycle
	}
	fmt.Println("working")
	if err := env.Finalize(); err != nil { // BUG: lifecycle
		log.Fatal(err)
	}
}
