// The report of every 50th step is computed only where it is printed.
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
		if step%50 == 0 && c.Rank() == 0 { // BUG: collective
			if _, err := mpi.AllreduceValue(c, u[0], mpi.Sum); err != nil { // BUG: collective
				return err
			}
		}
	}
	return nil
}
