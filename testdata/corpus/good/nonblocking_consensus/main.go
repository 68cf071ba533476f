// Ranks receive until a nonblocking barrier says that all have sent.
package main

import (
	"math/rand/v2"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() {
	mpi.Main(run)
}

func run(world *mpi.Comm) error {
	send := world.Isend(world.Rank(), rand.IntN(world.Size()), 1)
	var barrier *mpi.Request
	for {
		st, ok, err := world.Iprobe(mpi.AnySource, 1)
		if err != nil {
			return err
		}
		if ok {
			var x int
			if _, err := world.Recv(&x, st.Source, 1); err != nil {
				return err
			}
		}
		if barrier == nil {
			if _, sent, err := send.Test(); err != nil {
				return err
			} else if sent {
				barrier = world.Ibarrier()
			}
		} else if _, done, err := barrier.Test(); err != nil || done {
			return err
		}
	}
}
