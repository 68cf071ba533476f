//corpus:unseen

// The helper never frees its communicator.
package main

import (
	"fmt"
	"log"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func phase(world *mpi.Comm, step int) error {
	color := (world.Rank() + step) % 3
	if color == 2 {
		color = mpi.Undefined
	}
	team, err := world.Split(color, 0) // BUG: lifecycle
	if err != nil || team == nil {
		return err
	}

	return team.Barrier()
}

func main() {
	env, err := mpi.Init()
	if err != nil {
		log.Fatal(err)
	}
	world := env.World()
	for step := range 100 {
		if err := phase(world, step); err != nil { // BUG: lifecycle
			log.Fatal(err)
		}
	}
	total, err := mpi.AllreduceValue(world, 1, mpi.Sum)
	if err != nil {
		log.Fatal(err)
	}
	if err := env.Finalize(); err != nil {
		log.Fatal(err)
	}
	fmt.Println(total)
}
