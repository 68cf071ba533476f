// This program compiles, and makes the three classic mistakes for mpivet to find.
package main

import (
	"fmt"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	heat := float64(world.Rank())
	if world.Rank() == 0 {
		if err := logTotal(world, heat); err != nil {
			return err
		}
	}
	return passOn(world, heat)
}

func logTotal(c *mpi.Comm, heat float64) error {
	total, err := mpi.AllreduceValue(c, heat, mpi.Sum)
	fmt.Println("total heat:", total)
	return err
}

// passOn sends heat to the next rank of a ring, and prints what the previous one sent.
func passOn(c *mpi.Comm, heat float64) error {
	next, previous := (c.Rank()+1)%c.Size(), (c.Rank()+c.Size()-1)%c.Size()
	edge := mpi.Alloc[float64](1)
	edge[0] = heat
	send := c.Isend(edge, next, 0)
	mpi.Free(edge)

	var ghost [1]float64
	receive := c.Irecv(ghost, previous, 0)
	err := mpi.WaitAll(send, receive)
	fmt.Println("received", ghost[0])
	return err
}
