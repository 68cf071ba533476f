// Exclusive or doesn't suit floats.
package main

import (
	"fmt"
	"strconv"

	"github.com/mpivet/mpivet/runtime/mpi"

	"cases/bad/future_reduces_floats_with_xor/future"
)

func main() {
	mpi.Main(func(c *mpi.Comm) error {
		sum := future.Allreduce(c, c.Rank(), mpi.Sum)
		top := future.Allreduce(c, 1.5*float64(c.Rank()), mpi.BitXor) // BUG: argument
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
