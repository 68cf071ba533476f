// Every rank calls the logging helper, which reduces first and prints on the root alone.
package main

import (
	"fmt"
	"log"

	"github.com/mpivet/mpivet/runtime/mpi"
)

type logger struct {
	comm  *mpi.Comm
	quiet bool
}

func (l logger) total(name string, x int) int {
	sum, err := mpi.AllreduceValue(l.comm, x, mpi.Sum)
	if err != nil {
		log.Fatal(err)
	}
	if l.quiet {
		return sum
	}
	log.Printf("%s: %d", name, sum)
	return sum
}

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	out := logger{comm: world, quiet: world.Rank() != 0}
	if got, want := out.total("cells", 2), 2*world.Size(); got != want {
		return fmt.Errorf("got %v, want %v", got, want)
	}
	return nil
}
