// Command fem solves a nonlinear heat conduction problem, -div(k(u) grad u) = f,
// with linear triangles on an unstructured mesh.
package main

import (
	"flag"
	"fmt"
	"os"

	"github.com/mpivet/mpivet/runtime/mpi"

	"fem/internal/heat"
)

func main() {
	var c heat.Case
	flag.StringVar(&c.MeshFile, "mesh", "", "mesh file; without one an L-shaped plate is meshed")
	flag.IntVar(&c.Cells, "cells", 24, "cells along a side of the generated mesh")
	flag.Float64Var(&c.Beta, "beta", 2, "conductivity is 1 + beta u²")
	flag.Float64Var(&c.Source, "source", 10, "heat source")
	flag.Float64Var(&c.Tol, "tol", 1e-7, "tolerance of the Picard iteration")
	flag.IntVar(&c.MaxPicard, "picard", 40, "most Picard iterations")
	flag.StringVar(&c.Solver, "solver", "cg", "cg or pipecg")
	flag.StringVar(&c.Output, "o", "", "VTK file for the solution")
	flag.Parse()
	c.Verbose = os.Getenv("FEM_VERBOSE") != ""

	mpi.Main(func(world *mpi.Comm) error {
		r, err := heat.Solve(world, c)
		if err != nil {
			return err
		}
		if world.Rank() == 0 {
			fmt.Printf("%d Picard steps, mean %.6f, peak %.6f at (%.3f, %.3f)\n",
				r.Steps, r.Mean, r.Peak, r.At[0], r.At[1])
		}
		return nil
	})
}
