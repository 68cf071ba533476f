// Messages of three types share a tag, and they are received in the order in which they were sent.
package main

import (
	"fmt"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	if world.Size() < 2 {
		return nil
	}
	switch world.Rank() {
	case 0:
		for _, v := range []any{2, []float32{1, 2}, "done"} {
			if err := world.Send(v, 1, 0); err != nil {
				return err
			}
		}
	case 1:
		var n int
		if _, err := world.Recv(&n, 0, 0); err != nil {
			return err
		}
		if _, err := world.Recv(make([]float32, n), 0, 0); err != nil {
			return err
		}
		var word string
		if _, err := world.Recv(&word, 0, 0); err != nil {
			return err
		}
		if got, want := word, "done"; got != want {
			return fmt.Errorf("got %v, want %v", got, want)
		}
	}
	return nil
}
