// Workers that get no first task are never told to stop.
package main

import (
	"math"
	"os"

	"github.com/mpivet/mpivet/runtime/mpi"
)

const (
	tagWork = iota + 1
	tagResult
	tagStop
)

type result struct {
	Task  int32
	Value float64
}

func manage(c *mpi.Comm, tasks int) error {
	next, busy := 0, 0
	for w := 1; w < c.Size(); w++ {
		if next == tasks {

			continue
		}
		if err := c.Send(next, w, tagWork); err != nil {
			return err
		}
		next, busy = next+1, busy+1
	}
	for busy > 0 {
		var r result
		status, err := c.Recv(&r, mpi.AnySource, tagResult)
		if err != nil {
			return err
		}
		if next < tasks {
			err = c.Send(next, status.Source, tagWork)
			next++
		} else {
			err = c.Send([]int{}, status.Source, tagStop)
			busy--
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func serve(c *mpi.Comm) error {
	for {
		var task int
		status, err := c.Recv(&task, 0, mpi.AnyTag) // BUG: deadlock
		if err != nil || status.Tag == tagStop {
			return err
		}
		if err := c.Send(result{int32(task), math.Sqrt(float64(task))}, 0, tagResult); err != nil {
			return err
		}
	}
}

func main() {
	tasks := len(os.Args) - 1 // BUG: deadlock
	mpi.Main(func(c *mpi.Comm) error {
		if c.Rank() == 0 { // BUG: deadlock
			return manage(c, tasks) // BUG: deadlock
		}
		return serve(c) // BUG: deadlock
	})
}
