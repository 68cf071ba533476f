// A missing neighbour is -1, and every use checks for that.
package main

import (
	"fmt"

	"github.com/mpivet/mpivet/runtime/mpi"
)

type line struct{ prev, next int }

func newLine(rank, size int) line {
	l := line{prev: rank - 1, next: rank + 1}
	if l.next == size {
		l.next = -1
	}
	return l
}

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	l := newLine(world.Rank(), world.Size())
	hops := 0
	if l.prev >= 0 {
		if _, err := world.Recv(&hops, l.prev, 0); err != nil {
			return err
		}
	}
	if l.next != -1 {
		if err := world.Send(hops+1, l.next, 0); err != nil {
			return err
		}
	}
	if got, want := hops, world.Rank(); got != want {
		return fmt.Errorf("got %v, want %v", got, want)
	}
	return nil
}
