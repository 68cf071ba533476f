package main

import (
	"os"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() {
	env, err := mpi.Init() // want `^lifecycle`
	if err != nil {
		panic(err)
	}
	defer env.Finalize()
	env.World().Barrier()
	os.Exit(0)
}
