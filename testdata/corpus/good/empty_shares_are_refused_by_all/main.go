// A helper skips its reduction for an empty block, but all ranks refuse settings that leave one empty.
package main

import (
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/mpivet/mpivet/runtime/mpi"
)

var points = flag.Int("points", 100, "number of points")

func peak(c *mpi.Comm, x []float64) (float64, error) {
	if len(x) == 0 {
		return 0, nil
	}
	return mpi.AllreduceValue(c, slices.Max(x), mpi.Max)
}

func main() {
	flag.Parse()
	mpi.Main(run)
}

func run(c *mpi.Comm) error {
	lo, hi := c.Rank()**points/c.Size(), (c.Rank()+1)**points/c.Size()
	smallest, err := mpi.AllreduceValue(c, hi-lo, mpi.Min)
	if err != nil {
		return err
	}
	if smallest < 1 {
		return errors.New("more ranks than points")
	}
	x := make([]float64, hi-lo)
	for i := range x {
		x[i] = rand.Float64()
	}
	top, err := peak(c, x)
	fmt.Println(top)
	return err
}
