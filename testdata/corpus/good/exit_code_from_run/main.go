// A failure becomes an exit code, and the job ends without Finalize.
package main

import (
	"log"
	"os"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func solve(world *mpi.Comm) int {
	if _, err := os.Stat("."); err != nil {
		log.Print(err)
		return 1
	}
	if world.Barrier() != nil {
		return 2
	}
	return 0
}
func main() {
	env, err := mpi.Init()
	if err != nil {
		log.Fatal(err)
	}
	if code := solve(env.World()); code != 0 {
		os.Exit(code)
	}
	if err := env.Finalize(); err != nil {
		log.Fatal(err)
	}
}
