// A shift receives from the rank it sends to, behind the scan of a built-in input text.
package main

import (
	"errors"
	"fmt"

	"github.com/mpivet/mpivet/runtime/mpi"
)

const defaultInput = "48 5 0.25"

type input struct {
	cells, steps int
	courant      float64
}

func parse(text string) (input, error) {
	var in input
	if _, err := fmt.Sscan(text, &in.cells, &in.steps, &in.courant); err != nil {
		return in, err
	}
	if in.cells < 16 || in.cells%8 != 0 || in.steps < 1 || in.courant > 1 {
		return in, errors.New("bad input")
	}
	return in, nil
}

func main() { mpi.Main(run) }

func run(c *mpi.Comm) error {
	in, err := parse(defaultInput)
	if err != nil {
		return err
	}
	right := (c.Rank() + 1) % c.Size()
	u := make([]float64, in.cells+1)
	for range in.steps {
		if _, err := c.Sendrecv(u[in.cells], right, 0, &u[0], right, 0); err != nil { // BUG: deadlock
			return err
		}
		for i := in.cells; i > 0; i-- {
			u[i] -= in.courant * (u[i] - u[i-1])
		}
	}
	return nil
}
