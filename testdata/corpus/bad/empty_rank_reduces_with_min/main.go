//corpus:unseen

// A rank with no values uses another operation.
package main

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"slices"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func contribute(c *mpi.Comm, values []float64) (float64, error) {
	if len(values) == 0 {
		return mpi.AllreduceValue(c, math.Inf(1), mpi.Min) // BUG: collective
	}
	var top float64
	err := c.Allreduce(slices.Max(values), &top, mpi.Max) // BUG: collective
	return top, err
}

func main() {
	mpi.Main(func(c *mpi.Comm) error {
		if _, err := contribute(c, make([]float64, rand.IntN(2)*c.Rank())); err != nil { // BUG: collective
			return err
		}
		f, err := os.Open("restart.dat")
		if err != nil {
			if err := c.Allreduce(false, new(bool), mpi.And); err != nil {
				return err
			}
		} else {
			defer f.Close()
			if err := c.Allreduce(true, new(bool), mpi.And); err != nil {
				return err
			}
		}
		switch n := rand.IntN(3); n {
		case 0:
			fmt.Println("zero")
			fallthrough
		case 1:
			return c.Barrier()
		default:
			defer fmt.Println(n)
			return errors.Join(c.Barrier())
		}
	})
}
