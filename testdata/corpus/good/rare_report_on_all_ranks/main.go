// All ranks compute the report of every 50th step.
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
	u := make([]float64, 200)
	for step := 1; step <= *steps; step++ {
		for i := range u {
			u[i] += float64(c.Rank())
		}
		if err := c.Barrier(); err != nil {
			return err
		}
		if step%50 == 0 {
			if _, err := mpi.AllreduceValue(c, u[0], mpi.Sum); err != nil {
				return err
			}
		}
	}
	return nil
}
