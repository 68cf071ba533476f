// The sender includes its ghost cells, whatever the size.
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
	size := world.Size()
	out, in := make([]float64, n+2), make([]float64, n)
	_, err := world.Sendrecv(out, (world.Rank()+1)%size, 0, in, (world.Rank()+size-1)%size, 0) // BUG: deadlock
	return err
}
