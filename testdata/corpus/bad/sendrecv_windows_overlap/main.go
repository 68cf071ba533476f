// The windows that are sent and received share an element.
package main

import "github.com/mpivet/mpivet/runtime/mpi"

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	rank, size := world.Rank(), world.Size()
	left, right := (rank+size-1)%size, (rank+1)%size
	line := make([]float64, 8)
	_, err := world.Sendrecv(line[:4], right, 0, line[3:7], left, 0) // BUG: argument
	return err
}
