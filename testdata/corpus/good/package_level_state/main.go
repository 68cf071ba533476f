// A port from C keeps the communicator, the rank and the step count in package-level variables.
package main

import (
	"fmt"
	"log"

	"github.com/mpivet/mpivet/runtime/mpi"
)

var (
	env            *mpi.Env
	comm           *mpi.Comm
	myRank, nProcs int
	nSteps         = 3
)

func startUp() {
	var err error
	env, err = mpi.Init()
	if err != nil {
		log.Fatal(err)
	}
	comm = env.World()
	myRank, nProcs = comm.Rank(), comm.Size()
}

func shutDown() {
	if err := env.Finalize(); err != nil {
		log.Fatal(err)
	}
}

func step() {
	if nProcs > 1 {
		if err := comm.Barrier(); err != nil {
			log.Fatal(err)
		}
	}
	if myRank == 0 {
		fmt.Println("step")
	}
}

func main() {
	startUp()
	for range nSteps {
		step()
	}
	shutDown()
}
