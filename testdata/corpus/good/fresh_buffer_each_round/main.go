// Each destination gets a buffer of its own, made inside the loop.
package main

import (
	"fmt"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	if world.Rank() != 0 {
		job := make([]int, 2)
		if _, err := world.Recv(job, 0, 0); err != nil {
			return err
		}
		if got, want := job[0], 10*world.Rank(); got != want {
			return fmt.Errorf("got %v, want %v", got, want)
		}
		return nil
	}
	var reqs []*mpi.Request
	for dest := 1; dest < world.Size(); dest++ {
		job := make([]int, 2)
		job[0], job[1] = dest*10, dest*10+10
		reqs = append(reqs, world.Isend(job, dest, 0))
	}
	return mpi.WaitAll(reqs...)
}
