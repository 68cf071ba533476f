// All collectives run on one goroutine, which takes its work from a channel.
package main

import (
	"fmt"
	"log"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	values, sums := make(chan int), make(chan int)
	go func() {
		defer close(sums)
		for v := range values {
			sum, err := mpi.AllreduceValue(world, v, mpi.Sum)
			if err != nil {
				log.Fatal(err)
			}
			sums <- sum
		}
	}()
	for i := range 3 {
		values <- i
		if got, want := <-sums, i*world.Size(); got != want {
			return fmt.Errorf("got %v, want %v", got, want)
		}
	}
	close(values)
	<-sums
	return world.Barrier()
}
