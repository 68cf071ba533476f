// A long local loop finds this rank's peer.
package main

import (
	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() {
	mpi.Main(run)
}

func run(world *mpi.Comm) error {
	n, peer, from := world.Size(), -1, -1
	for i := range 100000 {
		if i == 77777 {
			peer, from = (world.Rank()+1)%n, (world.Rank()+n-1)%n
		}
	}
	_, err := world.Sendrecv(1, peer, 0, new(int), from, 0)
	return err
}
