// One future is never asked for its value.
package main

import (
	"fmt"
	"strconv"

	"github.com/mpivet/mpivet/runtime/mpi"

	"cases/bad/future_is_never_awaited/future"
)

func main() {
	mpi.Main(func(c *mpi.Comm) error {
		sum := future.Allreduce(c, c.Rank(), mpi.Sum) // BUG: request
		top := future.Allreduce(c, 1.5*float64(c.Rank()), mpi.Max)
		both := future.Map(sum, strconv.Itoa)
		t, err := top.Get()
		if err != nil {
			return err
		}
		s := both != nil // BUG: request
		fmt.Println(s, t)
		return err
	})
}
