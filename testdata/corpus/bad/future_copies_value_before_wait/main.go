//corpus:unseen

// The value is copied before the wait.
package main

import (
	"fmt"
	"strconv"

	"github.com/mpivet/mpivet/runtime/mpi"

	"cases/bad/future_copies_value_before_wait/future"
)

func main() {
	mpi.Main(func(c *mpi.Comm) error {
		sum := future.Allreduce(c, c.Rank(), mpi.Sum)              // BUG: inflight
		top := future.Allreduce(c, 1.5*float64(c.Rank()), mpi.Max) // BUG: inflight
		both := future.Map(sum, strconv.Itoa)
		t, err := top.Get() // BUG: inflight
		if err != nil {
			return err
		}
		s, err := both.Get() // BUG: inflight
		fmt.Println(s, t)
		return err
	})
}
