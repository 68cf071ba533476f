// One field is in flight while its neighbours are written and its length is read.
package main

import (
	"fmt"

	"github.com/mpivet/mpivet/runtime/mpi"
)

type cell struct {
	ghost [4]float64
	inner [4]float64
	extra []float64
	steps int
}

func (c *cell) relax() {
	for i := range c.inner {
		c.inner[i] = float64(len(c.extra) + len(c.ghost))
	}
	c.steps++
}

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	rank, size := world.Rank(), world.Size()
	left, right := (rank+size-1)%size, (rank+1)%size
	c := &cell{extra: make([]float64, 2)}
	first, second := world.Irecv(&c.ghost, left, 0), world.Irecv(c.extra, left, 1)
	c.relax()
	if err := world.Send(&c.inner, right, 0); err != nil {
		return err
	}
	if err := world.Send(c.inner[:2], right, 1); err != nil {
		return err
	}
	if err := mpi.WaitAll(first, second); err != nil {
		return err
	}
	if got, want := c.ghost[0]+c.extra[1], 12.0; got != want {
		return fmt.Errorf("got %v, want %v", got, want)
	}
	return nil
}
