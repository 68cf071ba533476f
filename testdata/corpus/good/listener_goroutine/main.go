// A goroutine serves requests while the main one sends its own and runs the collectives.
package main

import (
	"fmt"
	"sync"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func listen(c *mpi.Comm, expected int) error {
	for range expected {
		var x int
		status, err := c.Recv(&x, mpi.AnySource, 1)
		if err != nil {
			return err
		}
		if err := c.Send(2*x, status.Source, 2); err != nil {
			return err
		}
	}
	return nil
}

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	var wg sync.WaitGroup
	var listenErr error
	wg.Go(func() { listenErr = listen(world, world.Size()) })
	for peer := range world.Size() {
		if err := world.Send(peer, peer, 1); err != nil {
			return err
		}
		var twice int
		if _, err := world.Recv(&twice, peer, 2); err != nil {
			return err
		}
		if got, want := twice, 2*peer; got != want {
			return fmt.Errorf("got %v, want %v", got, want)
		}
	}
	if err := world.Barrier(); err != nil {
		return err
	}
	wg.Wait()
	return listenErr
}
