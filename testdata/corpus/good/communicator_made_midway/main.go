// A communicator is made halfway through a long loop, and used from then on.
package main

import (
	"flag"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() {
	flag.Parse()
	mpi.Main(run)
}

var steps = flag.Int("steps", 3000, "")

func run(world *mpi.Comm) error {
	var late *mpi.Comm
	for step := range *steps {
		if step == *steps/2 {
			var err error
			if late, err = world.Dup(); err != nil {
				return err
			}
		}
		c := world
		if step >= *steps/2 {
			c = late
		}
		if err := c.Barrier(); err != nil {
			return err
		}
	}
	return late.Free()
}
