// The Dup is outside the loop, so the goroutines still share a communicator.
//
//corpus:unseen
package main

import (
	"errors"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	private, err := world.Dup()
	if err != nil {
		return err
	}
	defer private.Free()
	done := make(chan error, 2)
	for i := range 2 { // BUG: concurrent
		go func() { // BUG: concurrent
			_, err := mpi.AllreduceValue(private, i, mpi.Sum) // BUG: concurrent
			done <- err
		}()
	}
	return errors.Join(<-done, <-done)
}
