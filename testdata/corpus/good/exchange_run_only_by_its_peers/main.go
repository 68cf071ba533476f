// All ranks plan, but those with no transfers need not run.
package main

import (
	"fmt"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	var transfers []mpi.Transfer
	rank := world.Rank()
	paired := rank^1 < world.Size() && rank < 2
	out, in := rank, -1
	if paired {
		transfers = append(transfers, mpi.SendTo(&out, rank^1, 0), mpi.RecvFrom(&in, rank^1, 0))
	}
	x, err := mpi.NewExchange(world, transfers...)
	if err != nil {
		return err
	}
	defer x.Free()
	if paired {
		if err := x.Run(); err != nil {
			return err
		}
		if in != rank^1 {
			return fmt.Errorf("got %d", in)
		}
	}
	return world.Barrier()
}
