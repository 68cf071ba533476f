// A generic future wraps a request and its result.
package main

import (
	"fmt"
	"strconv"

	"github.com/mpivet/mpivet/runtime/mpi"

	"cases/good/futures_over_requests/future"
)

func main() {
	mpi.Main(func(c *mpi.Comm) error {
		sum := future.Allreduce(c, c.Rank(), mpi.Sum)
		top := future.Allreduce(c, 1.5*float64(c.Rank()), mpi.Max)
		both := future.Map(sum, strconv.Itoa)
		t, err := top.Get()
		if err != nil {
			return err
		}
		s, err := both.Get()
		fmt.Println(s, t)
		return err
	})
}
