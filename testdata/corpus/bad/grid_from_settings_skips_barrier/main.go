// A grid that is too large is skipped. In one that fits, only the first row reaches the barrier.
//
//corpus:env ROWS=2 COLUMNS=2
package main

import (
	"os"
	"strconv"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() {
	mpi.Main(func(world *mpi.Comm) error {
		rows, _ := strconv.Atoi(os.Getenv("ROWS"))
		columns, _ := strconv.Atoi(os.Getenv("COLUMNS"))
		if rows*columns > world.Size() {
			return nil
		}
		if world.Rank() < columns {
			return world.Barrier() // BUG: collective
		}
		return nil
	})
}
