// A count derived from the rank passes through a goroutine and a channel before it bounds a loop.
package main

import "github.com/mpivet/mpivet/runtime/mpi"

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	counts := make(chan int, 1)
	go func() { counts <- world.Rank() + 1 }() // BUG: collective
	for range <-counts {                       // BUG: collective
		if err := world.Barrier(); err != nil { // BUG: collective
			return err
		}
	}
	return nil
}
