// The root also sends to itself, and never receives it.
package main

import (
	"fmt"
	"math"

	"github.com/mpivet/mpivet/runtime/mpi"
)

type interval struct {
	A, B float64
	N    int
}

func input(c *mpi.Comm) (in interval, err error) {
	if c.Rank() != 0 {
		_, err = c.Recv(&in, 0, 0) // BUG: deadlock
		return in, err
	}
	in = interval{0, 1, 1024}
	for dest := 0; dest < c.Size() && err == nil; dest++ { // BUG: deadlock
		err = c.Send(in, dest, 0) // BUG: deadlock
	}
	return in, err
}

func main() {
	mpi.Main(func(c *mpi.Comm) error {
		in, err := input(c) // BUG: deadlock
		if err != nil {
			return err
		}
		h, sum := (in.B-in.A)/float64(in.N), 0.0
		for i := c.Rank(); i < in.N; i += c.Size() {
			sum += h * math.Pow(in.A+h*(float64(i)+0.5), 2)
		}
		if c.Rank() != 0 {
			return c.Send(sum, 0, 1)
		}
		for source := 1; source < c.Size(); source++ {
			var part float64
			if _, err := c.Recv(&part, source, 1); err != nil {
				return err
			}
			sum += part
		}
		if math.Abs(sum-1.0/3) > 1e-5 {
			return fmt.Errorf("got %v", sum)
		}
		return nil
	})
}
