// Idle ranks finalize and leave early, and the others finalize at the end.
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
	if env.World().Rank() > 1 {
		if err := env.Finalize(); err != nil {
			log.Fatal(err)
		}
		return
	}
	fmt.Println("working")
	if err := env.Finalize(); err != nil {
		log.Fatal(err)
	}
}
