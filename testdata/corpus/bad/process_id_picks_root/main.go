// The root of a Bcast is computed from the process id.
//
//corpus:unseen
package main

import (
	"os"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	leader := os.Getpid() % world.Size() // BUG: collective
	token := 7
	return world.Bcast(&token, leader) // BUG: collective
}
