// Extra ranks leave early and wait in Finalize, while the rest go on under the same name.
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
		if comm, err = comm.Split(color, 0); err != nil {
			log.Fatal(err)
		}
		if !active {
			return
		}
		defer comm.Free()
	}
	rank, size := comm.Rank(), comm.Size()
	if _, err := comm.Sendrecv(rank, (rank+1)%size, 0, new(int), (rank+size-1)%size, 0); err != nil {
		log.Fatal(err)
	}
	if err := comm.Barrier(); err != nil {
		log.Fatal(err)
	}
}
