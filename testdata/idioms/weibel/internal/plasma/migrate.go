package plasma

import (
	"fmt"

	"github.com/mpivet/mpivet/runtime/mpi"

	"weibel/internal/grid"
)

const (
	down = iota
	up
)

const (
	tagCount = 100 // plus the direction of travel
	tagLoad  = 110
)

// Mover hands particles to the patches that they have entered. No particle
// moves more than a cell in a step, so one hop along each axis is enough.
type Mover struct {
	patch   *grid.Patch
	comm    *mpi.Comm
	out, in [2][]Particle
	Moved   int
}

// NewMover is collective.
func NewMover(p *grid.Patch) (*Mover, error) {
	comm, err := p.Cart.Dup()
	if err != nil {
		return nil, err
	}
	return &Mover{patch: p, comm: comm}, nil
}

func (m *Mover) Free() { m.comm.Free() }

// Migrate must be called by all ranks for the same species.
func (m *Mover) Migrate(s *Species) error {
	for _, axis := range []int{grid.X, grid.Y} {
		m.sort(s, axis)
		if err := m.swap(s, axis); err != nil {
			return fmt.Errorf("migrating %s along axis %d: %w", s.Name, axis, err)
		}
	}
	return nil
}

func (m *Mover) sort(s *Species, axis int) {
	lo := float64(m.patch.Start[axis])
	hi := lo + float64(m.patch.N[axis])
	box := float64(m.patch.Global[axis])
	m.out[down], m.out[up] = m.out[down][:0], m.out[up][:0]
	kept := s.Items[:0]
	for _, p := range s.Items {
		switch x := p.Pos[axis]; {
		case x < lo:
			if x < 0 {
				p.Pos[axis] += box
			}
			m.out[down] = append(m.out[down], p)
		case x >= hi:
			if x >= box {
				p.Pos[axis] -= box
			}
			m.out[up] = append(m.out[up], p)
		default:
			kept = append(kept, p)
		}
	}
	s.Items = kept
}

func (m *Mover) swap(s *Species, axis int) error {
	to := [2]int{m.patch.Lower[axis], m.patch.Upper[axis]}
	var reqs []*mpi.Request
	for dir := range to {
		from := to[1-dir]
		var coming int
		if _, err := m.comm.Sendrecv(len(m.out[dir]), to[dir], tagCount+dir, &coming, from, tagCount+dir); err != nil {
			return err
		}
		if cap(m.in[dir]) < coming {
			m.in[dir] = make([]Particle, 2*coming)
		}
		m.in[dir] = m.in[dir][:coming]
		if coming > 0 {
			reqs = append(reqs, m.comm.Irecv(m.in[dir], from, tagLoad+dir))
		}
		if len(m.out[dir]) > 0 {
			reqs = append(reqs, m.comm.Isend(m.out[dir], to[dir], tagLoad+dir))
		}
	}
	if err := mpi.WaitAll(reqs...); err != nil {
		return err
	}
	for _, arrived := range m.in {
		s.Items = append(s.Items, arrived...)
		m.Moved += len(arrived)
	}
	return nil
}
