// Requests travel over a channel to a goroutine that waits for them.
package main

import (
	"errors"
	"fmt"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	rank, size := world.Rank(), world.Size()
	left, right := (rank+size-1)%size, (rank+1)%size
	reqs := make(chan *mpi.Request, 4)
	done := make(chan error)
	go func() {
		var all error
		for req := range reqs {
			_, err := req.Wait()
			all = errors.Join(all, err)
		}
		done <- all
	}()
	in := make([]int, 2)
	for i := range in {
		reqs <- world.Irecv(&in[i], left, i)
		reqs <- world.Isend(i+1, right, i)
	}
	close(reqs)
	if err := <-done; err != nil {
		return err
	}
	if got, want := in[0]+in[1], 3; got != want {
		return fmt.Errorf("got %v, want %v", got, want)
	}
	return nil
}
