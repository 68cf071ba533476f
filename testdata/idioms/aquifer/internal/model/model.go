// Package model runs the stress periods.
package model

import (
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"

	"github.com/mpivet/mpivet/runtime/mpi"
	"github.com/mpivet/mpivet/runtime/mpifile"

	"aquifer/internal/flow"
	"aquifer/internal/obs"
	"aquifer/internal/transport"
	"aquifer/site"
	"aquifer/strip"
)

// Options come from the command line.
type Options struct {
	OutDir    string
	Tolerance float64
	FlowOnly  bool
}

// Model couples flow and transport.
type Model struct {
	opt   Options
	site  *site.Site
	st    *strip.Strip
	flow  *flow.Flow
	plume *transport.Plume
	net   *obs.Network
	day   float64
}

// New sets up the initial state.
func New(comm *mpi.Comm, s *site.Site, opt Options) (*Model, error) {
	if !(opt.Tolerance >= 1e-14 && opt.Tolerance <= 1e-6) {
		return nil, errors.New("the tolerance must be between 1e-14 and 1e-6")
	}
	st, err := strip.New(comm, s.NX, s.NY)
	if err != nil {
		return nil, err
	}
	f, err := flow.New(st, s)
	if err != nil {
		return nil, err
	}
	// The environment may differ between nodes; the root's folder counts.
	if err := comm.Bcast(&opt.OutDir, 0); err != nil {
		return nil, err
	}
	return &Model{opt: opt, site: s, st: st, flow: f, plume: transport.New(f, s), net: obs.New(st, s.Observations)}, nil
}

func (m *Model) logf(format string, args ...any) {
	if m.st.Root() {
		fmt.Printf(format+"\n", args...)
	}
}

// Run simulates all periods.
func (m *Model) Run() error {
	for n, period := range m.site.Periods {
		wells := slices.Clone(period.Wells)
		for range period.Steps {
			if err := m.step(period.Days/float64(period.Steps), wells); err != nil {
				return fmt.Errorf("day %g: %w", m.day, err)
			}
		}
		if m.opt.OutDir != "" {
			if err := m.save(n + 1); err != nil {
				return err
			}
		}
	}
	peak, err := m.net.Peak(m.plume.Conc)
	if err != nil {
		return err
	}
	if m.st.Root() {
		m.net.Print(os.Stdout)
		fmt.Printf("normal termination, peak concentration %.6f\n", peak)
	}
	return nil
}

func (m *Model) step(dt float64, wells []site.Well) error {
	its, err := m.flow.Step(dt, m.opt.Tolerance, wells)
	if err != nil {
		return err
	}
	if !m.opt.FlowOnly {
		if err := m.plume.Advance(dt, wells); err != nil {
			return err
		}
	}
	m.day += dt
	m.logf("day %6.1f: %d iterations", m.day, its)
	if err := m.budget(dt, wells); err != nil {
		return err
	}
	if err := m.net.Record(m.day, m.flow.Head, m.plume.Conc); err != nil {
		return err
	}
	return m.tripPumps(wells)
}

// tripPumps switches off the pumps that have drawn the head too low.
func (m *Model) tripPumps(wells []site.Well) error {
	for n := range wells {
		w := &wells[n]
		if w.Rate >= 0 {
			continue
		}
		var head float64
		if m.st.Has(w.J) {
			head = m.flow.Head[m.st.Index(w.I, w.J)]
		}
		head, err := mpi.BcastValue(m.st.Comm, head, m.st.Owner(w.J))
		if err != nil {
			return err
		}
		if head < w.MinHead {
			m.logf("%s trips at head %.3f", w.Name, head)
			w.Rate = 0
		}
	}
	return nil
}

// budget checks the water and solute balances.
func (m *Model) budget(dt float64, wells []site.Well) error {
	const net, gross, mass, added = 0, 1, 2, 3
	var mine, total [4]float64
	book := func(q float64) {
		mine[net] += q
		mine[gross] += math.Abs(q)
	}
	f := m.flow
	f.Each(func(i, _, k int) {
		cond, head := f.Boundary(i, k)
		book(cond * (head - f.Head[k]))
		book(f.Capacity() / dt * (f.Old[k] - f.Head[k]))
	})
	for _, w := range wells {
		if f.Has(w.J) {
			book(w.Rate)
		}
	}
	mine[mass], mine[added] = m.plume.Mass(), m.plume.Added
	if err := m.st.Comm.Reduce(mine[:], total[:], mpi.Sum, 0); err != nil {
		return err
	}
	var verdict error
	if m.st.Root() {
		if !(math.Abs(total[net]) <= 1e-3*(1+total[gross])) {
			verdict = fmt.Errorf("water budget is off by %g", total[net])
		} else if !(math.Abs(total[mass]-total[added]) <= 1e-6*(1+math.Abs(total[mass]))) {
			verdict = fmt.Errorf("solute budget is off by %g", total[mass]-total[added])
		}
	}
	return m.st.Comm.Agree(verdict)
}

// save writes heads and then concentrations as raw doubles.
func (m *Model) save(period int) error {
	var err error
	if m.st.Root() {
		err = os.MkdirAll(m.opt.OutDir, 0o755)
	}
	if err := m.st.Comm.Agree(err); err != nil {
		return err
	}
	file, err := mpifile.Create(m.st.Comm, filepath.Join(m.opt.OutDir, fmt.Sprintf("period%02d.bin", period)))
	if err != nil {
		return err
	}
	for _, field := range []strip.Field{m.flow.Head, m.plume.Conc} {
		if err := file.WriteOrdered(m.st.Own(field)); err != nil {
			return errors.Join(err, file.Close())
		}
	}
	return file.Close()
}
