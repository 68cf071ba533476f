// Package job carries out the steps of a deck.
package job

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/mpivet/mpivet/runtime/mpi"
	"github.com/mpivet/mpivet/runtime/mpifile"

	"drumhead/internal/deck"
	"drumhead/internal/eigen"
	"drumhead/internal/fem"
	"drumhead/internal/linear"
	"drumhead/internal/mesh"
	"drumhead/internal/response"
	"drumhead/internal/seam"
)

type Job struct {
	Comm           *mpi.Comm
	Input, Results string
	Listing        io.Writer
}

func (j *Job) printf(format string, args ...any) {
	if j.Comm.Rank() == deck.Master {
		fmt.Fprintf(j.Listing, format+"\n", args...)
	}
}

func (j *Job) describe(part *mesh.Part, s *seam.Seam) error {
	mine := [3]int{len(part.Triangles)}
	for _, own := range s.Owned {
		if own {
			mine[1]++
		} else {
			mine[2]++
		}
	}
	var all [3]int
	if err := j.Comm.Reduce(mine, &all, mpi.Sum, deck.Master); err != nil {
		return err
	}
	j.printf("%d triangles, %d unknowns, %d copies on seams", all[0], all[1], all[2])
	return nil
}

// save writes a row for each free node: its place and its value in each mode.
func (j *Job) save(part *mesh.Part, s *seam.Seam, m *eigen.Modes) error {
	var rows []float64
	for i, n := range part.Nodes {
		if !s.Owned[i] {
			continue
		}
		rows = append(rows, n.X, n.Y)
		for _, shape := range m.Shapes {
			rows = append(rows, shape[i])
		}
	}
	f, err := mpifile.Create(j.Comm, j.Results)
	if err != nil {
		return err
	}
	return errors.Join(f.WriteOrdered(rows), f.Close())
}

// Execute is collective.
func (j *Job) Execute() error {
	d, err := deck.Load(j.Comm, j.Input)
	if err != nil {
		return err
	}
	part, err := mesh.Distribute(j.Comm, d.Geometry)
	if err != nil {
		return err
	}
	s, err := seam.Find(j.Comm, part)
	if err != nil {
		return err
	}
	defer s.Release()
	if err := j.describe(part, s); err != nil {
		return err
	}

	p := eigen.Problem{Comm: j.Comm, Part: part, Seam: s}
	p.K, p.M = fem.Build(part, s, d.Tension)
	if p.Inner, err = linear.NewCG(p.K, s, d.Control); err != nil {
		return err
	}
	modes, err := p.Lowest(d.Modes, d.Eigen)
	if err != nil {
		return err
	}
	j.printf("%d sweeps, %d CG steps", modes.Sweeps, p.Inner.Steps)
	for i, v := range modes.Values {
		j.printf("mode %d: eigenvalue %.6f, %.5f Hz", i+1, v, math.Sqrt(v)/(2*math.Pi))
	}

	if d.Response.Points > 0 {
		curve, err := response.Curve(j.Comm, part, modes, d.Response)
		if err != nil {
			return fmt.Errorf("response: %w", err)
		}
		if len(curve) > 0 {
			top := slices.MaxFunc(curve, func(a, b response.Sample) int { return cmp.Compare(a.Amplitude, b.Amplitude) })
			j.printf("greatest response %.5f at %.4f Hz", top.Amplitude, top.Freq)
		}
	}
	if j.Results == "" {
		return nil
	}
	return j.save(part, s, modes)
}
