package main

import (
	"log"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() {
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func run() error {
	env, err := mpi.Init() // want `^lifecycle`
	if err != nil {
		return err
	}

	return env.World().Barrier()
}
