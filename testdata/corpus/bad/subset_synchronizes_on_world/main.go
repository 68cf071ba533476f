// The remaining ranks use the world's barrier.
package main

import (
	"flag"
	"log"

	"github.com/mpivet/mpivet/runtime/mpi"
)

var use = flag.Int("use", 3, "how many ranks to use")

func main() {
	flag.Parse()
	env, err := mpi.Init()
	if err != nil {
		log.Fatal(err)
	}
	defer env.Finalize()
	comm := env.World()
	if comm.Size() > *use {
		active := comm.Rank() < *use
		color := map[bool]int{true: 0, false: mpi.Undefined}[active]
		if comm, err = comm.Split(color, 0); err != nil { // BUG: collective
			log.Fatal(err)
		}
		if !active { // BUG: collective
			return // BUG: collective
		}
		defer comm.Free()
	}
	rank, size := comm.Rank(), comm.Size()
	if _, err := comm.Sendrecv(rank, (rank+1)%size, 0, new(int), (rank+size-1)%size, 0); err != nil {
		log.Fatal(err)
	}
	if err := env.World().Barrier(); err != nil { // BUG: collective
		log.Fatal(err)
	}
}
