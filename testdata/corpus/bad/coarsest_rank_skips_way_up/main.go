// A rank with no coarser level skips the broadcast.
package main

import "github.com/mpivet/mpivet/runtime/mpi"

type level struct {
	comm *mpi.Comm
	next *level
}

func build(c *mpi.Comm) (*level, error) {
	l := &level{comm: c}
	if c.Size() == 1 {
		return l, nil
	}
	color := 0
	if c.Rank()&1 == 1 {
		color = mpi.Undefined
	}
	coarse, err := c.Split(color, 0)
	if err != nil || coarse == nil {
		return l, err
	}
	l.next, err = build(coarse)
	return l, err
}

func (l *level) cycle(v *float64) error {
	if l == nil { // BUG: collective
		return nil // BUG: collective
	}
	if err := l.comm.Allreduce(v, v, mpi.Sum); err != nil {
		return err
	}
	if l.next == nil { // BUG: collective
		return nil // BUG: collective
	}
	if err := l.next.cycle(v); err != nil { // BUG: collective
		return err
	}
	return l.comm.Bcast(v, 0) // BUG: collective
}

func main() {
	mpi.Main(func(c *mpi.Comm) error {
		top, err := build(c)
		if err != nil {
			return err
		}
		v := 1.0
		for range 3 {
			if err := top.cycle(&v); err != nil { // BUG: collective
				return err
			}
		}
		for l := top.next; l != nil; l = l.next {
			l.comm.Free()
		}
		return nil
	})
}
