// The manager collects at every 10th step, and the workers count down to the same steps.
package main

import (
	"flag"

	"github.com/mpivet/mpivet/runtime/mpi"
)

var steps = flag.Int("steps", 100, "how many steps to take")

func main() {
	flag.Parse()
	mpi.Main(run)
}

func run(c *mpi.Comm) error {
	left := 10
	for step := 1; step <= *steps; step++ {
		if c.Rank() == 0 {
			if step%10 != 0 {
				continue
			}
		} else if left--; left > 0 {
			continue
		}
		left = 10
		if _, err := mpi.AllreduceValue(c, step, mpi.Max); err != nil {
			return err
		}
	}
	return nil
}
