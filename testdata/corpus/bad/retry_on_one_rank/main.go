// A rank retries a step with a collective when its own file is missing.
//
//corpus:unseen
package main

import (
	"fmt"
	"os"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() {
	mpi.Main(run)
}

func step(c *mpi.Comm, try int) error {
	if err := c.Barrier(); err != nil { // BUG: collective
		return err
	}
	_, err := os.Stat(fmt.Sprint("ready", c.Rank(), try))
	return err
}
func run(world *mpi.Comm) error {
	for try := range 3 { // BUG: collective
		if err := step(world, try); err == nil { // BUG: collective
			break // BUG: collective
		}
	}
	return nil
}
