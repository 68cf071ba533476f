// A send buffer may be sent again and read while it is in flight.
package main

import (
	"fmt"
	"slices"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	table := []float64{1, 2, 3}
	if world.Rank() != 0 {
		_, err := world.Recv(table, 0, 0)
		return err
	}
	var reqs []*mpi.Request
	for dest := 1; dest < world.Size(); dest++ {
		reqs = append(reqs, world.Isend(table, dest, 0))
	}
	backup := slices.Clone(table)
	copy(backup, table)
	backup[0] = slices.Max(table)
	fmt.Println(table, append(backup, table...))
	return mpi.WaitAll(reqs...)
}
