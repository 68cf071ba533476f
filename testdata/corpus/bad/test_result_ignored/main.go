// Test is called once and its answer is ignored before the buffer is read.
//
//corpus:unseen
package main

import (
	"fmt"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	rank, size := world.Rank(), world.Size()
	left, right := (rank+size-1)%size, (rank+1)%size
	var ghost [2]float64
	req := world.Irecv(&ghost, left, 0) // BUG: inflight
	if err := world.Send([2]float64{1, 2}, right, 0); err != nil {
		return err
	}
	if _, _, err := req.Test(); err != nil { // BUG: inflight
		return err
	}
	fmt.Println(ghost[0]) // BUG: inflight
	_, err := req.Wait()  // BUG: inflight
	return err
}
