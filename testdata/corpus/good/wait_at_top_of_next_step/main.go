// Each step first waits for the previous step's send, which is nil the first time.
package main

import (
	"fmt"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	rank, size := world.Rank(), world.Size()
	left, right := (rank+size-1)%size, (rank+1)%size
	out, in := make([]int, 4), make([]int, 4)
	var pending *mpi.Request
	for step := range 5 {
		if _, err := pending.Wait(); err != nil {
			return err
		}
		out[0] = step
		pending = world.Isend(out, right, 0)
		if _, err := world.Recv(in, left, 0); err != nil {
			return err
		}
		if got, want := in[0], step; got != want {
			return fmt.Errorf("got %v, want %v", got, want)
		}
	}
	_, err := pending.Wait()
	return err
}
