// Goroutines do local work and point-to-point calls, and only the main one runs collectives.
package main

import (
	"errors"
	"fmt"
	"sync"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func parallel(n int, body func(i int) error) error {
	errs := make([]error, n)
	var wg sync.WaitGroup
	for i := range n {
		wg.Go(func() { errs[i] = body(i) })
	}
	wg.Wait()
	return errors.Join(errs...)
}

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	rank, size := world.Rank(), world.Size()
	left, right := (rank+size-1)%size, (rank+1)%size
	in := make([]int, 3)
	err := parallel(len(in), func(i int) error {
		_, err := world.Sendrecv(i, right, i, &in[i], left, i)
		return err
	})
	if err != nil {
		return err
	}
	if err := world.Allreduce(in, in, mpi.Max); err != nil {
		return err
	}
	if got, want := in[2], 2; got != want {
		return fmt.Errorf("got %v, want %v", got, want)
	}
	return nil
}
