// Each goroutine with a collective is joined before the next collective starts.
package main

import (
	"fmt"
	"sync"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	var wg sync.WaitGroup
	var err error
	for range 2 {
		wg.Go(func() { err = world.Barrier() })
		wg.Wait()
		if err != nil {
			return err
		}
	}
	done := make(chan error)
	go func() { done <- world.BarrierTag("background") }()
	fmt.Println("working meanwhile")
	if err := <-done; err != nil {
		return err
	}
	return world.Barrier()
}
