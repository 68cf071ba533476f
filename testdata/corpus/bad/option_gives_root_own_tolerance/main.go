// An option gives the root a tolerance of its own.
package main

import (
	"fmt"

	"github.com/mpivet/mpivet/runtime/mpi"

	"cases/bad/option_gives_root_own_tolerance/solver"
)

func main() {
	mpi.Main(func(c *mpi.Comm) error {
		opts := []solver.Option{solver.WithTolerance(1e-3 * float64(1+100*c.Rank()))} // BUG: collective
		if c.Rank() == 0 {
			opts = append(opts, solver.WithObserver(func(s *solver.Solver) error {
				fmt.Println(s.LastNorm())
				return nil
			}))
		}
		return solver.New(c, opts...).Solve() // BUG: collective
	})
}
