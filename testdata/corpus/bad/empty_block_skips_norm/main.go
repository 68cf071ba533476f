// With fewer points than ranks, a rank with an empty block skips the reduction.
//
//corpus:run -n 4 -points 3
package main

import (
	"errors"
	"flag"
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/mpivet/mpivet/runtime/mpi"
)

var points = flag.Int("points", 1000, "number of points")

func norm(c *mpi.Comm, x []float64) (float64, error) {
	if len(x) == 0 { // BUG: collective
		return 0, nil // BUG: collective
	}
	sum := 0.0
	for _, v := range x {
		sum += v * v
	}
	total, err := mpi.AllreduceValue(c, sum, mpi.Sum) // BUG: collective
	return math.Sqrt(total), err
}

func main() {
	flag.Parse()
	mpi.Main(run)
}

func run(c *mpi.Comm) error {
	if *points < 1 {
		return errors.New("need at least one point")
	}
	n := *points / c.Size()
	if c.Rank() < *points%c.Size() {
		n++
	}
	x := make([]float64, n)
	for i := range x {
		x[i] = rand.Float64()
	}
	length, err := norm(c, x) // BUG: collective
	fmt.Println(length)
	return err
}
