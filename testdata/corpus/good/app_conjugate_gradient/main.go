// Conjugate gradients on a distributed 1D Laplacian, with an operator interface and a monitor.
package main

import (
	"errors"
	"flag"
	"fmt"
	"math"

	"cases/good/app_conjugate_gradient/krylov"
	"cases/good/app_conjugate_gradient/la"

	"github.com/mpivet/mpivet/runtime/mpi"
)

var (
	unknowns  = flag.Int("unknowns", 64, "size of the system")
	tolerance = flag.Float64("tolerance", 1e-9, "relative residual at which to stop")
	jacobi    = flag.Bool("jacobi", true, "precondition with the diagonal")
)

type identity struct{}

func (identity) Apply(dst, src *la.Vector) error {
	copy(dst.Local, src.Local)
	return nil
}

type diagonal struct{ inverse float64 }

func (d diagonal) Apply(dst, src *la.Vector) error {
	for i, x := range src.Local {
		dst.Local[i] = d.inverse * x
	}
	return nil
}

func main() {
	flag.Parse()
	mpi.Main(run)
}

func run(world *mpi.Comm) error {
	layout, err := la.NewLayout(world, *unknowns)
	if err != nil {
		return err
	}
	a := la.NewLaplacian(layout)
	want, b, x := layout.NewVector(), layout.NewVector(), layout.NewVector()
	for i := range want.Local {
		want.Local[i] = math.Sin(float64(layout.Lo + i))
	}
	if err := a.Apply(b, want); err != nil {
		return err
	}
	solver := krylov.CG{A: a, M: identity{}, Tolerance: *tolerance, MaxIterations: 10 * *unknowns}
	if *jacobi {
		solver.M = diagonal{0.5}
	}
	if world.Rank() == 0 {
		solver.Monitor = func(i int, r float64) {
			if i%20 == 0 {
				fmt.Printf("%4d %.3e\n", i, r)
			}
		}
	}
	result, err := solver.Solve(x, b)
	if errors.Is(err, krylov.ErrDiverged) {
		solver.M = identity{}
		result, err = solver.Solve(x, b)
	}
	if err != nil {
		return err
	}
	x.Axpy(-1, want)
	norm, err := x.Norm()
	if err != nil {
		return err
	}
	if norm > 1e-5 {
		return fmt.Errorf("error %g after %d iterations", norm, result.Iterations)
	}
	return nil
}
