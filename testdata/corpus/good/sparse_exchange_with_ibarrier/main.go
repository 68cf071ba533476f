// Ranks probe for messages until a nonblocking barrier says that all sends were received.
package main

import (
	"runtime"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	send := world.Isend(world.Rank(), (world.Rank()+1)%world.Size(), 0)
	var barrier *mpi.Request
	for {
		status, waiting, err := world.Iprobe(mpi.AnySource, 0)
		if err != nil {
			return err
		}
		if waiting {
			var from int
			if _, err := world.Recv(&from, status.Source, 0); err != nil {
				return err
			}
			break
		}
		runtime.Gosched()
	}
	if _, err := send.Wait(); err != nil {
		return err
	}
	for done := false; !done; runtime.Gosched() {
		if barrier == nil {
			barrier = world.Ibarrier()
		}
		var err error
		if _, done, err = barrier.Test(); err != nil {
			return err
		}
	}
	return nil
}
