// The tag packs a channel number into bits that tags don't have.
package main

import "github.com/mpivet/mpivet/runtime/mpi"

func tagOf(channel, step int) int { return channel<<32 | step } // BUG: argument

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	rank, size := world.Rank(), world.Size()
	left, right := (rank+size-1)%size, (rank+1)%size
	var in int
	tag := tagOf(1, 5)                                         // BUG: argument
	_, err := world.Sendrecv(rank, right, tag, &in, left, tag) // BUG: argument
	return err
}
