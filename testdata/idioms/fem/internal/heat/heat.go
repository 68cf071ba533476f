// Package heat sets up and solves the conduction problem.
package heat

import (
	"errors"
	"fmt"
	"math"

	"github.com/mpivet/mpivet/runtime/mpi"

	"fem/internal/krylov"
	"fem/internal/mesh"
	"fem/internal/shared"
)

// A Case is the problem and how to solve it.
type Case struct {
	MeshFile, Output  string
	Solver            string
	Cells, MaxPicard  int
	Beta, Source, Tol float64
	Verbose           bool
}

// Result is the same on all ranks.
type Result struct {
	Steps      int
	Mean, Peak float64
	At         [2]float64
}

func (c Case) mesh() (*mesh.Mesh, error) {
	if c.MeshFile != "" {
		return mesh.Read(c.MeshFile)
	}
	if c.Cells < 4 {
		return nil, errors.New("need at least 4 cells")
	}
	return mesh.LShape(c.Cells), nil
}

// Solve is collective.
func Solve(world *mpi.Comm, c Case) (Result, error) {
	method, ok := krylov.Methods[c.Solver]
	if !ok {
		return Result{}, fmt.Errorf("unknown solver %q", c.Solver)
	}
	if c.Beta < 0 {
		return Result{}, errors.New("beta must not be negative")
	}
	var whole *mesh.Mesh
	var err error
	if world.Rank() == 0 {
		whole, err = c.mesh()
	}
	if err := world.Agree(err); err != nil {
		return Result{}, err
	}
	part, err := mesh.Distribute(world, whole)
	if err != nil {
		return Result{}, err
	}
	iface, err := shared.Discover(world, part)
	if err != nil {
		return Result{}, err
	}
	defer iface.Free()
	sys, err := newSystem(part, iface)
	if err != nil {
		return Result{}, err
	}

	var res Result
	u, next := make([]float64, len(part.Nodes)), make([]float64, len(part.Nodes))
	for res.Steps < c.MaxPicard {
		if err := sys.assemble(u, c.Beta, c.Source); err != nil {
			return res, err
		}
		its, err := method(iface, sys, next, sys.load, 1e-9)
		if err != nil {
			return res, fmt.Errorf("Picard step %d: %w", res.Steps, err)
		}
		var moved, change float64
		for i := range u {
			moved = max(moved, math.Abs(next[i]-u[i]))
		}
		if err := world.Allreduce(moved, &change, mpi.Max); err != nil {
			return res, err
		}
		u, next = next, u
		res.Steps++
		if c.Verbose && world.Rank() == 0 {
			fmt.Printf("step %2d: %4d iterations, change %.2e\n", res.Steps, its, change)
		}
		if change < c.Tol {
			break
		}
	}

	if res.Mean, err = sys.mean(u); err != nil {
		return res, err
	}
	if res.Peak, res.At, err = sys.hotSpot(u); err != nil {
		return res, err
	}
	if c.Output != "" {
		err = sys.output(c.Output, whole, u)
	}
	return res, err
}
