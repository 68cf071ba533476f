// A message's payload field holds a value where a pointer is needed, two packages from the receive.
package main

import (
	"cases/bad/any_field_holds_value/inbox"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	rank, size := world.Rank(), world.Size()
	left, right := (rank+size-1)%size, (rank+1)%size
	req := world.Isend(rank, right, 0)
	var count int
	slot := inbox.Slot{Source: left, Into: count}   // BUG: buftype
	if err := inbox.Fill(world, slot); err != nil { // BUG: buftype
		return err
	}
	_, err := req.Wait()
	return err
}
