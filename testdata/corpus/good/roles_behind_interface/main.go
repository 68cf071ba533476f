// The root and the others have different implementations that make the same Gather.
package main

import (
	"fmt"

	"github.com/mpivet/mpivet/runtime/mpi"
)

type role interface{ collect(x int) error }

type leader struct{ comm *mpi.Comm }

func (l leader) collect(x int) error {
	all := make([]int, l.comm.Size())
	if err := l.comm.Gather(x, all, 0); err != nil {
		return err
	}
	if got, want := all[len(all)-1], len(all)-1; got != want {
		return fmt.Errorf("got %v, want %v", got, want)
	}
	return nil
}

type follower struct{ comm *mpi.Comm }

func (f follower) collect(x int) error { return f.comm.Gather(x, nil, 0) }

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	var r role = follower{world}
	if world.Rank() == 0 {
		r = leader{world}
	}
	return r.collect(world.Rank())
}
