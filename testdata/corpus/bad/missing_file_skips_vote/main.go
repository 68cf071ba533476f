//corpus:unseen

// A rank without the file doesn't vote.
package main

import (
	"errors"
	"fmt"
	"log"
	"math"
	"math/rand/v2"
	"os"
	"slices"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func contribute(c *mpi.Comm, values []float64) (float64, error) {
	if len(values) == 0 {
		return mpi.AllreduceValue(c, math.Inf(-1), mpi.Max)
	}
	var top float64
	err := c.Allreduce(slices.Max(values), &top, mpi.Max)
	return top, err
}

func main() {
	mpi.Main(func(c *mpi.Comm) error {
		if _, err := contribute(c, make([]float64, rand.IntN(2)*c.Rank())); err != nil {
			return err
		}
		f, err := os.Open("restart.dat")
		if err != nil { // BUG: collective
			log.Print(err) // BUG: collective
		} else {
			defer f.Close()
			if err := c.Allreduce(true, new(bool), mpi.And); err != nil { // BUG: collective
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
