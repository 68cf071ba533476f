// Package plasma holds, pushes and migrates the macro-particles.
package plasma

import (
	"math"
	"math/rand/v2"

	"github.com/mpivet/mpivet/runtime/mpi"

	"weibel/internal/deck"
	"weibel/internal/grid"
	"weibel/internal/maxwell"
)

// Particle has its position in global cells and its momentum in units of mc.
type Particle struct {
	Pos [2]float64
	U   [3]float64
	ID  int64
}

func (p *Particle) Gamma() float64 {
	return math.Sqrt(1 + p.U[0]*p.U[0] + p.U[1]*p.U[1] + p.U[2]*p.U[2])
}

type Species struct {
	deck.Species
	Items []Particle
	Total int64 // on all ranks

	patch *grid.Patch
}

// Load fills the patch and numbers the particles across ranks. It is collective.
func Load(p *grid.Patch, spec deck.Species, seed uint64) (*Species, error) {
	s := &Species{Species: spec, patch: p}
	for i := p.Start[0]; i < p.Start[0]+p.N[0]; i++ {
		for j := p.Start[1]; j < p.Start[1]+p.N[1]; j++ {
			if float64(i) >= spec.XTo*float64(p.Global[0]) || float64(j) >= spec.YTo*float64(p.Global[1]) {
				continue
			}
			rng := rand.New(rand.NewPCG(seed, uint64(i*p.Global[1]+j)))
			for range spec.PerCell {
				q := Particle{Pos: [2]float64{float64(i) + rng.Float64(), float64(j) + rng.Float64()}}
				for c := range q.U {
					q.U[c] = spec.Thermal * rng.NormFloat64()
				}
				q.U[2] += spec.Drift
				s.Items = append(s.Items, q)
			}
		}
	}
	mine := int64(len(s.Items))
	var first int64
	if err := p.Cart.Exscan(mine, &first, mpi.Sum); err != nil {
		return nil, err
	}
	for k := range s.Items {
		s.Items[k].ID = first + int64(k)
	}
	var err error
	s.Total, err = mpi.AllreduceValue(p.Cart.Comm, mine, mpi.Sum)
	return s, err
}

// The staggering of each component, in cells.
var (
	offsetE = [3][2]float64{{0.5, 0}, {0, 0.5}, {0, 0}}
	offsetB = [3][2]float64{{0, 0.5}, {0.5, 0}, {0.5, 0.5}}
)

// stencil gives the four mesh points round pos and their linear weights.
func (s *Species) stencil(pos, offset [2]float64) (at [4]int, w [4]float64) {
	x := pos[0] - offset[0] - float64(s.patch.Start[0])
	y := pos[1] - offset[1] - float64(s.patch.Start[1])
	i, j := math.Floor(x), math.Floor(y)
	x, y = x-i, y-j
	k, st := s.patch.At(int(i), int(j)), s.patch.Stride()
	return [4]int{k, k + 1, k + st, k + st + 1}, [4]float64{(1 - x) * (1 - y), (1 - x) * y, x * (1 - y), x * y}
}

func (s *Species) sample(v grid.Vector, offsets *[3][2]float64, pos [2]float64, scale float64) (out [3]float64) {
	for c := range out {
		at, w := s.stencil(pos, offsets[c])
		for n, k := range at {
			out[c] += scale * w[n] * v[c][k]
		}
	}
	return out
}

func cross(a, b [3]float64) [3]float64 {
	return [3]float64{a[1]*b[2] - a[2]*b[1], a[2]*b[0] - a[0]*b[2], a[0]*b[1] - a[1]*b[0]}
}

func axpy(y [3]float64, a float64, x [3]float64) [3]float64 {
	return [3]float64{y[0] + a*x[0], y[1] + a*x[1], y[2] + a*x[2]}
}

func (s *Species) weight() float64 { return s.Density / float64(s.PerCell) }

// Push is Boris's scheme. The current is deposited at the middle of each move.
func (s *Species) Push(f *maxwell.Fields, dx, dt float64) {
	kick := 0.5 * dt * s.Charge / s.Mass
	for n := range s.Items {
		p := &s.Items[n]
		e := s.sample(f.E, &offsetE, p.Pos, kick)
		p.U = axpy(p.U, 1, e)
		t := s.sample(f.B, &offsetB, p.Pos, kick/p.Gamma())
		turn := cross(axpy(p.U, 1, cross(p.U, t)), t)
		p.U = axpy(axpy(p.U, 2/(1+t[0]*t[0]+t[1]*t[1]+t[2]*t[2]), turn), 1, e)

		v := axpy([3]float64{}, 1/p.Gamma(), p.U)
		mid := p.Pos
		for axis := range p.Pos {
			mid[axis] += 0.5 * v[axis] * dt / dx
			p.Pos[axis] += v[axis] * dt / dx
		}
		for c := range v {
			at, w := s.stencil(mid, offsetE[c])
			for m, k := range at {
				f.J[c][k] += s.Charge * s.weight() * v[c] * w[m]
			}
		}
	}
}

// Kinetic is the energy on this patch.
func (s *Species) Kinetic(dx float64) (sum float64) {
	for n := range s.Items {
		sum += s.Items[n].Gamma() - 1
	}
	return sum * s.Mass * s.weight() * dx * dx
}
