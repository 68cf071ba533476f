// Tags may be received in any order when the sends are nonblocking, and buffers may be longer.
package main

import (
	"fmt"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	rank, size := world.Rank(), world.Size()
	left, right := (rank+size-1)%size, (rank+1)%size
	first, second := world.Isend([]int{1}, right, 1), world.Isend([]int{2, 2}, right, 2)
	in := make([]int, 10)
	if _, err := world.Recv(in, left, 2); err != nil {
		return err
	}
	if _, err := world.Recv(in[5:], left, 1); err != nil {
		return err
	}
	if got, want := in[1]+in[5], 3; got != want {
		return fmt.Errorf("got %v, want %v", got, want)
	}
	return mpi.WaitAll(first, second)
}
