// After WaitAny only the buffer of the finished request is read.
package main

import (
	"fmt"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	if world.Rank() != 0 {
		return world.Send([]int{world.Rank()}, 0, 0)
	}
	bufs := make([][]int, world.Size()-1)
	reqs := make([]*mpi.Request, len(bufs))
	for i := range bufs {
		bufs[i] = make([]int, 1)
		reqs[i] = world.Irecv(bufs[i], i+1, 0)
	}
	for range reqs {
		i, _, err := mpi.WaitAny(reqs...)
		if err != nil {
			return err
		}
		if got, want := bufs[i][0], i+1; got != want {
			return fmt.Errorf("got %v, want %v", got, want)
		}
	}
	return nil
}
