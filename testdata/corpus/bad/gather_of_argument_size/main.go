// The gather buffer holds one block, whatever its size.
package main

import (
	"cmp"
	"os"
	"strconv"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() {
	mpi.Main(run)
}

func run(world *mpi.Comm) error {
	n, _ := strconv.Atoi(cmp.Or(os.Getenv("N"), "8"))
	return world.Allgather(make([]int, n), make([]int, n)) // BUG: argument
}
