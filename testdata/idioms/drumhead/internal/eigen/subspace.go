// Package eigen finds the lowest solutions of K x = λ M x by subspace iteration.
package eigen

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/mpivet/mpivet/runtime/mpi"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"drumhead/internal/deck"
	"drumhead/internal/fem"
	"drumhead/internal/linear"
	"drumhead/internal/mesh"
	"drumhead/internal/seam"
)

// guards is how many vectors are carried beyond those wanted.
const guards = 4

type Problem struct {
	Comm  *mpi.Comm
	Part  *mesh.Part
	Seam  *seam.Seam
	K, M  *fem.Matrix
	Inner *linear.CG
}

// Modes have unit modal mass. Values are the same on all ranks.
type Modes struct {
	Values []float64
	Shapes [][]float64
	Sweeps int
}

func (p *Problem) block(q int) [][]float64 {
	b := make([][]float64, q)
	for j := range b {
		b[j] = make([]float64, len(p.Part.Nodes))
	}
	return b
}

// gram fills g with this rank's share of the projection of a onto x.
func (p *Problem) gram(g *mat.Dense, a *fem.Matrix, x [][]float64) error {
	ax := make([]float64, len(p.Part.Nodes))
	for j := range x {
		if err := a.Apply(ax, x[j]); err != nil {
			return err
		}
		for i := range x {
			g.Set(i, j, p.Seam.Partial(x[i], ax))
		}
	}
	return nil
}

// project sums the small stiffness matrix while it works out the small mass.
func (p *Problem) project(x [][]float64) (kr, mr *mat.Dense, err error) {
	kr, mr = mat.NewDense(len(x), len(x), nil), mat.NewDense(len(x), len(x), nil)
	if err := p.gram(kr, p.K, x); err != nil {
		return nil, nil, err
	}
	stiffness := p.Seam.StartTotal(kr.RawMatrix().Data)
	if err := p.gram(mr, p.M, x); err != nil {
		stiffness.Wait()
		return nil, nil, err
	}
	mass := p.Seam.StartTotal(mr.RawMatrix().Data)
	return kr, mr, mpi.WaitAll(stiffness, mass)
}

// ritz solves the small problem.
func ritz(values []float64, vectors, kr, mr *mat.Dense) error {
	q := len(values)
	var chol mat.Cholesky
	if !chol.Factorize(mat.NewSymDense(q, mr.RawMatrix().Data)) {
		return errors.New("the subspace has collapsed")
	}
	var inv mat.TriDense
	if err := inv.InverseTri(chol.RawU()); err != nil {
		return err
	}
	var c, v mat.Dense
	c.Product(inv.T(), kr, &inv)
	var es mat.EigenSym
	if !es.Factorize(mat.NewSymDense(q, c.RawMatrix().Data), true) {
		return errors.New("the small eigenproblem failed")
	}
	es.Values(values)
	es.VectorsTo(&v)
	vectors.Mul(&inv, &v)
	return nil
}

// rotate sets x to the Ritz vectors of y. The master alone solves the small
// problem, so that all ranks use the same signs.
func (p *Problem) rotate(values []float64, x, y [][]float64) error {
	kr, mr, err := p.project(y)
	if err != nil {
		return err
	}
	vectors := mat.NewDense(len(y), len(y), nil)
	if p.Comm.Rank() == deck.Master {
		err = ritz(values, vectors, kr, mr)
	}
	if err := p.Comm.Agree(err); err != nil {
		return err
	}
	if err := p.Comm.Bcast(values, deck.Master); err != nil {
		return err
	}
	if err := p.Comm.Bcast(vectors.RawMatrix().Data, deck.Master); err != nil {
		return err
	}
	for j := range x {
		clear(x[j])
		for i := range y {
			floats.AddScaled(x[j], vectors.At(i, j), y[i])
		}
	}
	return nil
}

// Lowest is collective.
func (p *Problem) Lowest(want int, lim deck.Limits) (*Modes, error) {
	q := want + guards
	x, y := p.block(q), p.block(q)
	for i, n := range p.Part.Nodes {
		r := rand.New(rand.NewPCG(1, uint64(n.ID)))
		for j := range x {
			x[j][i] = r.NormFloat64()
		}
	}
	values, before := make([]float64, q), make([]float64, q)
	load := make([]float64, len(p.Part.Nodes))
	for sweep := 1; sweep <= lim.Iterations; sweep++ {
		for j := range x {
			if err := p.M.Apply(load, x[j]); err != nil {
				return nil, err
			}
			floats.ScaleTo(y[j], 1/max(values[j], 1), x[j])
			if err := p.Inner.Solve(y[j], load); err != nil {
				return nil, fmt.Errorf("sweep %d, vector %d: %w", sweep, j, err)
			}
		}
		copy(before, values)
		if err := p.rotate(values, x, y); err != nil {
			return nil, err
		}
		change := 0.0
		for j := range want {
			change = max(change, math.Abs(1-before[j]/values[j]))
		}
		if change < lim.Tolerance {
			return &Modes{values[:want], x[:want], sweep}, nil
		}
	}
	return nil, fmt.Errorf("no convergence in %d sweeps", lim.Iterations)
}
