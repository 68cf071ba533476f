// Package flow discretises oil and water flow with upwinded two-point fluxes.
// A cell's unknowns are pressure and water saturation; its equations are water and oil.
package flow

import (
	"math"
	"math/rand"

	"reservoir/internal/deck"
	"reservoir/internal/grid"
	"reservoir/internal/linear"
)

const (
	darcy      = 0.008527
	thickness  = 10.0
	cellVolume = 20 * 20 * thickness
)

// Model is the rock and the fluids.
type Model struct {
	deck.Params
	Grid *grid.Grid
	K    []float64 // zero in ghost cells outside the reservoir
}

// NewModel draws a layered permeability field on rank 0 and distributes it.
func NewModel(g *grid.Grid, p deck.Params) (*Model, error) {
	var global []float64
	if g.Comm.Rank() == 0 {
		rng := rand.New(rand.NewSource(int64(p.Seed)))
		for range p.NY {
			streak := 0.5 * rng.NormFloat64()
			for range p.NX {
				global = append(global, p.Perm*math.Exp(streak+0.3*rng.NormFloat64()))
			}
		}
	}
	k, err := g.Distribute(global)
	if err != nil {
		return nil, err
	}
	return &Model{Params: p, Grid: g, K: k}, nil
}

// Mobility gives Corey mobilities of water and oil.
func (m *Model) Mobility(sw float64) linear.Pair {
	return linear.Pair{sw * sw / m.MuW, (1 - sw) * (1 - sw) / m.MuO}
}

// PoreVolume is that of one cell at the reference pressure.
func (m *Model) PoreVolume() float64 { return cellVolume * m.Porosity }

// InPlace gives the volumes of water and oil in a cell.
func (m *Model) InPlace(u linear.Pair) linear.Pair {
	pv := m.PoreVolume() * (1 + m.Compress*(u[0]-m.P0))
	return linear.Pair{pv * u[1], pv * (1 - u[1])}
}

// WellIndex is Peaceman's connection factor.
func (m *Model) WellIndex(c int) float64 {
	return darcy * 2 * math.Pi * m.K[c] * thickness / math.Log(0.2*20/0.1)
}

func (m *Model) flux(trans float64, a, b linear.Pair) linear.Pair {
	up := a
	if b[0] > a[0] {
		up = b
	}
	mob, drive := m.Mobility(up[1]), trans*(a[0]-b[0])
	return linear.Pair{mob[0] * drive, mob[1] * drive}
}

// Derive adds scale times the derivative of f at u to jac, and returns f(u).
func Derive(jac *linear.Block, scale float64, u linear.Pair, f func(linear.Pair) linear.Pair) linear.Pair {
	const h = 1e-7
	base := f(u)
	for k := range 2 {
		v := u
		v[k] += h
		moved := f(v)
		jac[0][k] += scale * (moved[0] - base[0]) / h
		jac[1][k] += scale * (moved[1] - base[1]) / h
	}
	return base
}

// Assemble forms the residual and Jacobian without wells. The ghosts of u must be current.
func (m *Model) Assemble(jac *linear.Matrix, res, u, old []linear.Pair, dt float64) {
	clear(jac.Diag)
	clear(jac.Off)
	for _, c := range m.Grid.Owned {
		now, before := Derive(&jac.Diag[c], 1, u[c], m.InPlace), m.InPlace(old[c])
		res[c] = linear.Pair{now[0] - before[0], now[1] - before[1]}
		for f, o := range m.Grid.Offsets() {
			n := c + o
			if m.K[n] == 0 {
				continue
			}
			t := darcy * thickness * 2 * m.K[c] * m.K[n] / (m.K[c] + m.K[n])
			q := Derive(&jac.Diag[c], dt, u[c], func(a linear.Pair) linear.Pair { return m.flux(t, a, u[n]) })
			Derive(&jac.Off[c][f], dt, u[n], func(b linear.Pair) linear.Pair { return m.flux(t, u[c], b) })
			res[c][0] += dt * q[0]
			res[c][1] += dt * q[1]
		}
	}
}
