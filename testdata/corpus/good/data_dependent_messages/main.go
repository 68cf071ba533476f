// Whether a message is sent depends on random data, and an Alltoall tells the receiver.
package main

import (
	"math/rand/v2"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	size := world.Size()
	sending, expecting := make([]int, size), make([]int, size)
	for peer := range sending {
		sending[peer] = rand.IntN(3)
	}
	if err := world.Alltoall(sending, expecting); err != nil {
		return err
	}
	var reqs []*mpi.Request
	for peer := range size {
		if n := expecting[peer]; n > 0 {
			reqs = append(reqs, world.Irecv(make([]int, n), peer, 0))
		}
	}
	for peer, n := range sending {
		if n > 0 {
			if err := world.Send(make([]int, n), peer, 0); err != nil {
				return err
			}
		}
	}
	return mpi.WaitAll(reqs...)
}
