// The sender includes the ghost cells and the receiver has no room for them.
package main

import "github.com/mpivet/mpivet/runtime/mpi"

const width = 16

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	rank, size := world.Rank(), world.Size()
	left, right := (rank+size-1)%size, (rank+1)%size
	row := make([]float64, width+2)                   // BUG: deadlock
	ghost := make([]float64, width)                   // BUG: deadlock
	req := world.Irecv(ghost, left, 0)                // BUG: deadlock
	if err := world.Send(row, right, 0); err != nil { // BUG: deadlock
		return err
	}
	_, err := req.Wait() // BUG: deadlock
	return err
}
