// Each round makes three communicators and frees two. (Finalize frees the rest, so no run fails.)
//
//corpus:unseen
package main

import (
	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	for range 100 {
		var lanes [3]*mpi.Comm
		for i := range lanes {
			var err error
			if lanes[i], err = world.Dup(); err != nil { // BUG: lifecycle
				return err
			}
		}
		for _, lane := range lanes[1:] {
			if err := lane.Free(); err != nil {
				return err
			}
		}
	}
	return nil
}
