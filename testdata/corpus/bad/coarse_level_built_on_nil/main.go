// Ranks that left go on with a nil communicator.
package main

import "github.com/mpivet/mpivet/runtime/mpi"

type level struct {
	comm *mpi.Comm
	next *level
}

func build(c *mpi.Comm) (*level, error) {
	l := &level{comm: c}
	if c.Size() <= 1 { // BUG: lifecycle
		return l, nil // BUG: lifecycle
	}
	color := 0
	if c.Rank()&1 == 1 {
		color = mpi.Undefined
	}
	coarse, err := c.Split(color, 0) // BUG: lifecycle
	if err != nil {                  // BUG: lifecycle
		return l, err
	}
	l.next, err = build(coarse) // BUG: lifecycle
	return l, err
}

func (l *level) cycle(v *float64) error {
	if l == nil {
		return nil
	}
	if err := l.comm.Allreduce(v, v, mpi.Sum); err != nil {
		return err
	}
	if err := l.next.cycle(v); err != nil {
		return err
	}
	return l.comm.Bcast(v, 0)
}

func main() {
	mpi.Main(func(c *mpi.Comm) error {
		top, err := build(c) // BUG: lifecycle
		if err != nil {
			return err
		}
		v := 1.0
		for range 3 {
			if err := top.cycle(&v); err != nil {
				return err
			}
		}
		for l := top.next; l != nil; l = l.next {
			l.comm.Free()
		}
		return nil
	})
}
