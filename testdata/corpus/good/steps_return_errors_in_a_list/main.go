// Errors are collected and returned at the end of a stage.
package main

import (
	"fmt"
	"os"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() {
	mpi.Main(run)
}

func stage(c *mpi.Comm) error {
	if _, err := os.Stat("."); err != nil {
		return err
	}
	return c.Barrier()
}
func run(world *mpi.Comm) error {
	err := stage(world)
	if err == nil {
		err = stage(world)
	}
	if err != nil {
		err = fmt.Errorf("stage: %w", err)
	}
	return err
}
