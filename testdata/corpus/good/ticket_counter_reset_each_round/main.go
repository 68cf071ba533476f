// The root resets a counter of tickets between rounds, and collects the others' results in each.
package main

import (
	"github.com/mpivet/mpivet/runtime/mpi"
)

const tasks = 6

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func main() { mpi.Main(run) }

func run(c *mpi.Comm) error {
	counter, err := mpi.NewWindow[int](c, 1)
	check(err)
	for round := range 3 {
		check(counter.LockAll())
		var done []int
		for {
			task, err := counter.FetchAndOp(1, mpi.Sum, 0, 0)
			check(err)
			if task >= tasks {
				break
			}
			done = append(done, task)
		}
		check(counter.UnlockAll())
		check(c.Barrier())
		if c.Rank() == 0 {
			for range tasks - len(done) {
				_, err := c.Recv(new(int), mpi.AnySource, round)
				check(err)
			}
			check(counter.Lock(0))
			counter.Local()[0] = 0
			check(counter.Unlock(0))
		} else {
			for _, task := range done {
				check(c.Send(task, 0, round))
			}
		}
		check(c.Barrier())
	}
	return counter.Free()
}
