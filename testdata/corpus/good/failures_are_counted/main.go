// Ranks add up their failures, and each tests both its own and the total.
package main

import (
	"fmt"
	"os"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() {
	mpi.Main(run)
}

func run(world *mpi.Comm) error {
	_, err := os.Stat(fmt.Sprint("part", world.Rank()))
	failed := int32(0)
	if err != nil {
		failed = 1
	}
	var total int32
	if err := world.Allreduce(failed, &total, mpi.BitOr); err != nil {
		return err
	}
	if err != nil || total != 0 {
		return nil
	}
	return world.Barrier()
}
