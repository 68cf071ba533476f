// Each level of the recursion splits, works on its half and frees it.
package main

import (
	"fmt"
	"math/bits"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func depth(c *mpi.Comm) (int, error) {
	if c.Size() == 1 {
		return 0, nil
	}
	color := 0
	if c.Rank() >= c.Size()/2 {
		color = 1
	}
	half, err := c.Split(color, c.Rank())
	if err != nil {
		return 0, err
	}
	defer half.Free()
	d, err := depth(half)
	if err != nil {
		return 0, err
	}
	return mpi.AllreduceValue(c, d+1, mpi.Max)
}

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	d, err := depth(world)
	if err != nil {
		return err
	}
	if got, want := d, bits.Len(uint(world.Size()-1)); got != want {
		return fmt.Errorf("got %v, want %v", got, want)
	}
	return nil
}
