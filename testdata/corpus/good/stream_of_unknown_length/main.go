// The sender alone knows how many chunks there are, and an empty one ends the stream.
package main

import (
	"math/rand/v2"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	if world.Size() < 2 {
		return nil
	}
	switch world.Rank() {
	case 0:
		for range rand.IntN(5) {
			if err := world.Send([]byte("chunk"), 1, 0); err != nil {
				return err
			}
		}
		return world.Send([]byte(nil), 1, 0)
	case 1:
		for buf := make([]byte, 8); ; {
			status, err := world.Recv(buf, 0, 0)
			if err != nil || status.Count == 0 {
				return err
			}
		}
	}
	return nil
}
