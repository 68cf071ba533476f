// The leader of each team draws tickets from one counter and broadcasts them to its team.
package main

import (
	"fmt"

	"github.com/mpivet/mpivet/runtime/mpi"
)

const tasks = 7

func main() { mpi.Main(run) }

func run(c *mpi.Comm) error {
	team, err := c.Split(c.Rank()/2, c.Rank())
	if err != nil {
		return err
	}
	defer team.Free()
	counter, err := mpi.NewWindow[int](c, 1)
	if err != nil {
		return err
	}
	if err := counter.LockAll(); err != nil {
		return err
	}
	for {
		var task int
		if team.Rank() == 0 {
			if task, err = counter.FetchAndOp(1, mpi.Sum, 0, 0); err != nil {
				return err
			}
		}
		if err := team.Bcast(&task, 0); err != nil {
			return err
		}
		if task >= tasks {
			break
		}
		sum, err := mpi.AllreduceValue(team, task*c.Rank(), mpi.Sum)
		if err != nil {
			return err
		}
		fmt.Println(task, sum)
	}
	if err := counter.UnlockAll(); err != nil {
		return err
	}
	return counter.Free()
}
