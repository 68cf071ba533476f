// The root decides from a reduction and a gather, and broadcasts what to do.
package main

import (
	"slices"

	"github.com/mpivet/mpivet/runtime/mpi"
)

type action uint8

const (
	proceed action = iota
	rebalance
	stop
)

func decide(c *mpi.Comm, step, load int) (action, error) {
	var loads []int
	if err := c.Gather(load, &loads, 0); err != nil {
		return stop, err
	}
	a := proceed
	if c.Rank() == 0 {
		switch {
		case step >= 5:
			a = stop
		case slices.Max(loads) > 2*slices.Min(loads):
			a = rebalance
		}
	}
	err := c.Bcast(&a, 0)
	return a, err
}

func main() {
	mpi.Main(func(c *mpi.Comm) error {
		load := 1 + 3*c.Rank()
		for step := 0; ; step++ {
			switch a, err := decide(c, step, load); {
			case err != nil:
				return err
			case a == stop:
				return nil
			case a == rebalance:
				total, err := mpi.AllreduceValue(c, load, mpi.Sum)
				if err != nil {
					return err
				}
				load = total / c.Size()
			}
		}
	})
}
