// Each rank prints in its turn, with the barrier outside the condition, and each is the root once.
package main

import (
	"fmt"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	for turn := range world.Size() {
		value := -1
		if turn == world.Rank() {
			fmt.Println("rank", turn)
			value = turn
		}
		if err := world.Bcast(&value, turn); err != nil {
			return err
		}
		if got, want := value, turn; got != want {
			return fmt.Errorf("got %v, want %v", got, want)
		}
	}
	return nil
}
