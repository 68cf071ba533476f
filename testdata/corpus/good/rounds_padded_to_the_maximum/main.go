// Ranks own different numbers of cells but all run the largest number of rounds.
package main

import (
	"fmt"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	mine := make([]int, world.Rank()+1)
	rounds := len(mine)
	if err := world.Allreduce(&rounds, &rounds, mpi.Max); err != nil {
		return err
	}
	for i := range rounds {
		active := 0
		if i < len(mine) {
			active = 1
		}
		n, err := mpi.AllreduceValue(world, active, mpi.Sum)
		if err != nil {
			return err
		}
		if got, want := n, world.Size()-i; got != want {
			return fmt.Errorf("got %v, want %v", got, want)
		}
	}
	return nil
}
