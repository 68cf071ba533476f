// With -dump, which is off by default, the root alone gathers the field.
//
//corpus:run -n 4 -dump
package main

import (
	"flag"
	"fmt"

	"github.com/mpivet/mpivet/runtime/mpi"
)

var dump = flag.Bool("dump", false, "print the field")

func main() {
	flag.Parse()
	mpi.Main(run)
}

func run(world *mpi.Comm) error {
	field := []float64{1, 2}
	if *dump && world.Rank() == 0 { // BUG: collective
		all := make([]float64, 2*world.Size())
		if err := world.Gather(field, all, 0); err != nil { // BUG: collective
			return err
		}
		fmt.Println(all)
	}
	return nil
}
