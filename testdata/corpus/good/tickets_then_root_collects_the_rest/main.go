// Ranks draw tasks from a counter, and the root receives the results that it didn't compute.
package main

import (
	"fmt"

	"github.com/mpivet/mpivet/runtime/mpi"
)

const tasks = 10

func main() { mpi.Main(run) }

func run(c *mpi.Comm) error {
	counter, err := mpi.NewWindow[int](c, 1)
	if err != nil {
		return err
	}
	if err := counter.LockAll(); err != nil {
		return err
	}
	var results []int
	for {
		task, err := counter.FetchAndOp(1, mpi.Sum, 0, 0)
		if err != nil {
			return err
		}
		if task >= tasks {
			break
		}
		results = append(results, task*task)
	}
	if err := counter.UnlockAll(); err != nil {
		return err
	}
	if c.Rank() == 0 {
		for range tasks - len(results) {
			var result int
			if _, err := c.Recv(&result, mpi.AnySource, 0); err != nil {
				return err
			}
			results = append(results, result)
		}
		fmt.Println(results)
	} else {
		for _, result := range results {
			if err := c.Send(result, 0, 0); err != nil {
				return err
			}
		}
	}
	return counter.Free()
}
