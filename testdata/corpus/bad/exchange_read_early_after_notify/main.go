// A program that listens for signals reads a ghost before the Wait.
//
//corpus:unseen
package main

import (
	"fmt"
	"os"
	"os/signal"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	signal.Notify(make(chan os.Signal, 1), os.Interrupt)
	rank, size, ghost := world.Rank(), world.Size(), 0
	x, err := mpi.NewExchange(world, mpi.SendTo(&rank, (rank+1)%size, 0), mpi.RecvFrom(&ghost, (rank+size-1)%size, 0))
	if err != nil {
		return err
	}
	defer x.Free()
	req := x.Start()
	fmt.Println(ghost) // BUG: inflight
	return mpi.WaitAll(req)
}
