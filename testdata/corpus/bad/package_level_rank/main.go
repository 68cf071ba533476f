// The communicator and the rank live in package-level variables, as in a port from C.
package main

import (
	"fmt"
	"log"

	"github.com/mpivet/mpivet/runtime/mpi"
)

var (
	comm   *mpi.Comm
	myRank int
)

func synchronize() {
	if err := comm.Barrier(); err != nil { // BUG: collective
		log.Fatal(err)
	}
}

func writeOutput() {
	if myRank == 0 { // BUG: collective
		fmt.Println("output written")
		synchronize() // BUG: collective
	}
}

func main() {
	env, err := mpi.Init()
	if err != nil {
		log.Fatal(err)
	}
	comm = env.World()
	myRank = comm.Rank()
	writeOutput() // BUG: collective
	if err := env.Finalize(); err != nil {
		log.Fatal(err)
	}
}
