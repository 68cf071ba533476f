// With fewer points than ranks, a rank with an empty block adds zero to the norm.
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
	sum := 0.0
	for _, v := range x {
		sum += v * v
	}
	total, err := mpi.AllreduceValue(c, sum, mpi.Sum)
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
	length, err := norm(c, x)
	fmt.Println(length)
	return err
}
