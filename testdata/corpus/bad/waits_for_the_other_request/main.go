// The code waits for the send and then reads the buffer of the receive.
//
//corpus:unseen
package main

import (
	"fmt"
	"slices"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	rank, size := world.Rank(), world.Size()
	left, right := (rank+size-1)%size, (rank+1)%size
	in, out := make([]int, 4), make([]int, 4)
	recv := world.Irecv(in, left, 0) // BUG: inflight
	send := world.Isend(out, right, 0)
	if _, err := send.Wait(); err != nil { // BUG: inflight
		return err
	}
	fmt.Println(slices.Max(in)) // BUG: inflight
	_, err := recv.Wait()       // BUG: inflight
	return err
}
