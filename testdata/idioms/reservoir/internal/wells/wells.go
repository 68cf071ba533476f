// Package wells handles wells, whose perforations may lie on several ranks.
package wells

import (
	"github.com/mpivet/mpivet/runtime/mpi"

	"reservoir/internal/deck"
	"reservoir/internal/flow"
	"reservoir/internal/linear"
)

const tagReport = 100 // plus the well's number

// Report is a well's line in the summary.
type Report struct {
	Water, Oil float64
	Shut       bool
}

type well struct {
	deck.Well
	Report
	cells []int
	comm  *mpi.Comm // the ranks with perforations; nil on the others
	head  int       // the grid rank that speaks for the well
}

// Set is all the wells of the field. Every rank knows of every well.
type Set struct {
	model *flow.Model
	wells []*well
}

// New locates the perforations and makes a communicator for each well.
func New(m *flow.Model, specs []deck.Well) (*Set, error) {
	g := m.Grid
	s := &Set{model: m}
	for _, spec := range specs {
		w := &well{Well: spec}
		if j := spec.J - g.J0; j >= 0 && j < g.NJ {
			for i := max(spec.I0-g.I0, 0); i <= min(spec.I1-g.I0, g.NI-1); i++ {
				w.cells = append(w.cells, g.At(i, j))
			}
		}
		s.wells = append(s.wells, w)
		color, candidate := mpi.Undefined, g.Comm.Size()
		if len(w.cells) > 0 {
			color, candidate = 0, g.Comm.Rank()
		}
		var err error
		if w.comm, err = g.Comm.Split(color, g.Comm.Rank()); err != nil {
			return nil, err
		}
		if w.head, err = mpi.AllreduceValue(g.Comm, candidate, mpi.Min); err != nil {
			return nil, err
		}
	}
	return s, nil
}

// rate is the outflow through one perforation; there is no crossflow.
func (s *Set) rate(w *well, c int, u linear.Pair) linear.Pair {
	if w.Shut {
		return linear.Pair{}
	}
	mob, drive := s.model.Mobility(u[1]), s.model.WellIndex(c)*(u[0]-w.BHP)
	if w.Injector {
		return linear.Pair{(mob[0] + mob[1]) * min(drive, 0), 0}
	}
	return linear.Pair{mob[0] * max(drive, 0), mob[1] * max(drive, 0)}
}

// Assemble adds the wells' terms.
func (s *Set) Assemble(jac *linear.Matrix, res, u []linear.Pair, dt float64) {
	for _, w := range s.wells {
		for _, c := range w.cells {
			q := flow.Derive(&jac.Diag[c], dt, u[c], func(v linear.Pair) linear.Pair { return s.rate(w, c, v) })
			res[c][0] += dt * q[0]
			res[c][1] += dt * q[1]
		}
	}
}

// Control totals the rates after a step and shuts producers that have watered out.
// It says whether one of this rank's wells has changed.
func (s *Set) Control(u []linear.Pair) (changed bool, err error) {
	for _, w := range s.wells {
		if w.comm == nil {
			continue
		}
		var local, total linear.Pair
		for _, c := range w.cells {
			q := s.rate(w, c, u[c])
			local[0] += q[0]
			local[1] += q[1]
		}
		if err := w.comm.Allreduce(&local, &total, mpi.Sum); err != nil {
			return false, err
		}
		w.Water, w.Oil = total[0], total[1]
		if !w.Injector && !w.Shut && w.Water > w.MaxCut*(w.Water+w.Oil) {
			w.Shut, changed = true, true
		}
	}
	return changed, nil
}

// Collect brings every well's report to rank 0.
func (s *Set) Collect() ([]Report, error) {
	comm := s.model.Grid.Comm
	reports := make([]Report, len(s.wells))
	var reqs []*mpi.Request
	for k, w := range s.wells {
		if comm.Rank() == 0 {
			reqs = append(reqs, comm.Irecv(&reports[k], w.head, tagReport+k))
		}
		if comm.Rank() == w.head {
			reqs = append(reqs, comm.Isend(&w.Report, 0, tagReport+k))
		}
	}
	if err := mpi.WaitAll(reqs...); err != nil {
		return nil, err
	}
	return reports, nil
}

// Free releases the communicators.
func (s *Set) Free() {
	for _, w := range s.wells {
		w.comm.Free()
	}
}
