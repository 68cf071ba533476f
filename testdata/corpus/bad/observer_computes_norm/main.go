//corpus:unseen

// The root's observer computes the norm anew.
package main

import (
	"fmt"

	"github.com/mpivet/mpivet/runtime/mpi"

	"cases/bad/observer_computes_norm/solver"
)

func main() {
	mpi.Main(func(c *mpi.Comm) error {
		opts := []solver.Option{solver.WithTolerance(1e-3)}
		if c.Rank() == 0 { // BUG: collective
			opts = append(opts, solver.WithObserver(func(s *solver.Solver) error { // BUG: collective
				fmt.Println(s.Norm()) // BUG: collective
				return nil
			}))
		}
		return solver.New(c, opts...).Solve() // BUG: collective
	})
}
