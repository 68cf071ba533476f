// Goroutines take turns through channels.
package main

import (
	"errors"
	"strconv"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() {
	mpi.Main(run)
}

func run(world *mpi.Comm) error {
	turns := []chan error{make(chan error, 1), make(chan error, 1), make(chan error, 1)}
	for i := range 2 {
		go func() { turns[i+1] <- errors.Join(<-turns[i], world.BarrierTag(strconv.Itoa(i))) }()
	}
	turns[0] <- world.Barrier()
	return errors.Join(<-turns[2], world.Barrier())
}
