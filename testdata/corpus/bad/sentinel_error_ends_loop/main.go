// A sentinel error that depends on local data ends the time loop on some ranks.
package main

import (
	"errors"

	"github.com/mpivet/mpivet/runtime/mpi"
)

var errDrained = errors.New("no work left")

type queue struct{ left int }

func (q *queue) pop() error {
	if q.left == 0 { // BUG: collective
		return errDrained // BUG: collective
	}
	q.left--
	return nil
}

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	q := &queue{left: 2 + world.Rank()}
	for { // BUG: collective
		err := q.pop()                  // BUG: collective
		if errors.Is(err, errDrained) { // BUG: collective
			return nil // BUG: collective
		}
		if err != nil { // BUG: collective
			return err
		}
		if err := world.Barrier(); err != nil { // BUG: collective
			return err
		}
	}
}
