// A goroutine sends while the main one receives.
package main

import (
	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() {
	mpi.Main(run)
}

func run(world *mpi.Comm) error {
	n := world.Size()
	done := make(chan error)
	go func() {
		var err error
		for i := 0; i < 3000 && err == nil; i++ {
			err = world.Send(i, (world.Rank()+1)%n, 0)
		}
		done <- err
	}()
	for range 3000 {
		if _, err := world.Recv(new(int), (world.Rank()+n-1)%n, 0); err != nil {
			return err
		}
	}
	return <-done
}
