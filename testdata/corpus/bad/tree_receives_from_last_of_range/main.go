// The parent listens to the last rank of its range, which is right only for two.
package main

import (
	"fmt"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func reduce(c *mpi.Comm, lo, hi int, sum *int64) error {
	if hi-lo == 1 {
		return nil
	}
	mid := (lo + hi) / 2
	var err error
	if c.Rank() < mid {
		err = reduce(c, lo, mid, sum)
	} else {
		err = reduce(c, mid, hi, sum)
	}
	if err != nil {
		return err
	}
	switch c.Rank() {
	case mid:
		return c.Send(sum, lo, hi-lo) // BUG: deadlock
	case lo:
		var part int64
		_, err = c.Recv(&part, hi-1, hi-lo) // BUG: deadlock
		*sum += int64(part)
	}
	return err
}

func main() {
	mpi.Main(func(c *mpi.Comm) error {
		sum := int64(1)
		if err := reduce(c, 0, c.Size(), &sum); err != nil { // BUG: deadlock
			return err
		}
		if c.Rank() == 0 && sum != int64(c.Size()) {
			return fmt.Errorf("sum is %d", sum)
		}
		return nil
	})
}
