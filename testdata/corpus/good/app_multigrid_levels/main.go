// A V-cycle in which each coarser level lives on half of the ranks of the finer one.
package main

import (
	"fmt"

	"github.com/mpivet/mpivet/runtime/mpi"
)

type level struct {
	comm    *mpi.Comm
	value   float64
	coarser *level
}

func build(c *mpi.Comm) (*level, error) {
	l := &level{comm: c}
	if c.Size() == 1 {
		return l, nil
	}
	color := mpi.Undefined
	if c.Rank()%2 == 0 {
		color = 0
	}
	half, err := c.Split(color, c.Rank())
	if err != nil {
		return nil, err
	}
	if half != nil {
		l.coarser, err = build(half)
	}
	return l, err
}

func (l *level) destroy() {
	for l = l.coarser; l != nil; l = l.coarser {
		l.comm.Free()
	}
}

func (l *level) smooth() error {
	_, err := mpi.AllreduceValue(l.comm, l.value, mpi.Max)
	return err
}

func (l *level) cycle() error {
	if err := l.smooth(); err != nil {
		return err
	}
	rank, size := l.comm.Rank(), l.comm.Size()
	if size == 1 {
		return nil
	}
	if l.coarser == nil {
		if err := l.comm.Send(l.value, rank-1, 0); err != nil {
			return err
		}
		if _, err := l.comm.Recv(&l.value, rank-1, 1); err != nil {
			return err
		}
		return l.smooth()
	}
	var partner float64
	paired := rank+1 < size
	if paired {
		if _, err := l.comm.Recv(&partner, rank+1, 0); err != nil {
			return err
		}
	}
	l.coarser.value = l.value + partner
	if err := l.coarser.cycle(); err != nil {
		return err
	}
	l.value = l.coarser.value
	if paired {
		if err := l.comm.Send(l.value, rank+1, 1); err != nil {
			return err
		}
	}
	return l.smooth()
}

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	finest, err := build(world)
	if err != nil {
		return err
	}
	defer finest.destroy()
	for range 2 {
		finest.value = 1
		if err := finest.cycle(); err != nil {
			return err
		}
		if got, want := finest.value, float64(world.Size()); got != want {
			return fmt.Errorf("got %v, want %v", got, want)
		}
	}
	return nil
}
