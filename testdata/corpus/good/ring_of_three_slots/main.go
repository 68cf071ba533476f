// A pipeline reuses three slots, waiting for each before it is refilled.
package main

import (
	"fmt"
	"os"

	"github.com/mpivet/mpivet/runtime/mpi"
)

type slot struct {
	data [8]float64
	req  *mpi.Request
}

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	rank, size := world.Rank(), world.Size()
	left, right := (rank+size-1)%size, (rank+1)%size
	var slots [3]slot
	var in [8]float64
	for step := range 10 + len(os.Args) {
		s := &slots[step%len(slots)]
		if s.req != nil {
			if _, err := s.req.Wait(); err != nil {
				return err
			}
		}
		s.data[0] = float64(step)
		s.req = world.Isend(&s.data, right, 0)
		if _, err := world.Recv(&in, left, 0); err != nil {
			return err
		}
		if got, want := in[0], float64(step); got != want {
			return fmt.Errorf("got %v, want %v", got, want)
		}
	}
	for i := range slots {
		if _, err := slots[i].req.Wait(); err != nil {
			return err
		}
	}
	return nil
}
