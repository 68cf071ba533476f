// Functional options configure a solver whose observers print on the root alone.
package main

import (
	"fmt"

	"github.com/mpivet/mpivet/runtime/mpi"

	"cases/good/options_and_observers/solver"
)

func main() {
	mpi.Main(func(c *mpi.Comm) error {
		opts := []solver.Option{solver.WithTolerance(1e-3)}
		if c.Rank() == 0 {
			opts = append(opts, solver.WithObserver(func(s *solver.Solver) error {
				fmt.Println(s.LastNorm())
				return nil
			}))
		}
		return solver.New(c, opts...).Solve()
	})
}
