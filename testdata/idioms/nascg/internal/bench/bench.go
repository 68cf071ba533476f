// Package bench runs the inverse iteration and reports on it.
package bench

import (
	"bytes"
	"fmt"
	"math"
	"os"
	"time"

	"github.com/mpivet/mpivet/runtime/mpi"

	"nascg/internal/class"
	"nascg/internal/matrix"
	"nascg/procgrid"
)

// Options are the settings that do not change the problem.
type Options struct {
	Rows      int
	Butterfly bool
	Timers    bool
	Tol       float64
	Budget    time.Duration
	Vector    string
	Start     string
}

// Run is the whole benchmark.
func Run(world *mpi.Comm, p class.Problem, opt Options) error {
	root := world.Rank() == 0
	grid, err := procgrid.New(world, opt.Rows)
	if err != nil {
		return err
	}
	defer grid.Close()

	var clock timers
	clock.start(tInit)
	a, err := matrix.Make(grid, p.NA, p.Nonzer)
	if err != nil {
		return err
	}
	a.Butterfly = opt.Butterfly
	clock.stop(tInit)

	var nnz int64
	if err := world.Reduce(int64(a.LocalNonzeros()), &nnz, mpi.Sum, 0); err != nil {
		return err
	}
	if root {
		fmt.Printf(" CG class %s: order %d, %d nonzeros, %dx%d ranks\n", p.Name, p.NA, nnz, grid.NRows, grid.NCols)
	}

	x := a.NewVector()
	for j := range x {
		x[j] = 1 / math.Sqrt(float64(p.NA))
	}
	if opt.Start != "" {
		if err := load(a, x, opt.Start); err != nil {
			return err
		}
	}
	w := newWorkspace(a)
	if err := world.Barrier(); err != nil {
		return err
	}
	began := time.Now()
	var zeta, rnorm float64
	for it := 1; it <= p.Niter; it++ {
		clock.start(tSolve)
		if rnorm, err = w.conjGrad(x, p.CGIters, opt.Tol); err != nil {
			return err
		}
		clock.stop(tSolve)

		clock.start(tNorm)
		var local, norm [2]float64
		for j, z := range w.z {
			local[0] += x[j] * z
			local[1] += z * z
		}
		if err := grid.Row.Allreduce(&local, &norm, mpi.Sum); err != nil {
			return err
		}
		zeta = p.Shift + 1/norm[0]
		for j, z := range w.z {
			x[j] = z / math.Sqrt(norm[1])
		}
		clock.stop(tNorm)
		if root {
			fmt.Printf(" %5d %12.4e %18.12f\n", it, rnorm, zeta)
		}
		if opt.Budget > 0 {
			late, err := mpi.AllreduceValue(world, time.Since(began) > opt.Budget, mpi.Or)
			if err != nil {
				return err
			}
			if late {
				break
			}
		}
	}

	if opt.Timers {
		if err := clock.report(world); err != nil {
			return err
		}
	}
	if opt.Vector != "" {
		if err := save(a, x, opt.Vector); err != nil {
			return err
		}
	}
	if !(rnorm <= max(1e-6, 2*opt.Tol)) {
		return fmt.Errorf("verification failed: residual %g", rnorm)
	}
	if root {
		fmt.Printf(" VERIFICATION SUCCESSFUL zeta = %.9f\n", zeta)
	}
	return nil
}

func save(a *matrix.Matrix, x []float64, path string) error {
	whole, err := a.Collect(x)
	if err != nil {
		return err
	}
	if a.Grid.All.Rank() == 0 {
		var b bytes.Buffer
		for _, v := range whole {
			fmt.Fprintf(&b, "%.10e\n", v)
		}
		err = os.WriteFile(path, b.Bytes(), 0o644)
	}
	return a.Grid.All.Agree(err)
}
