// Package sim drives a simulation from report step to report step.
package sim

import (
	"fmt"
	"io"
	"time"

	"github.com/mpivet/mpivet/runtime/mpi"

	"reservoir/internal/deck"
	"reservoir/internal/flow"
	"reservoir/internal/grid"
	"reservoir/internal/linear"
	"reservoir/internal/wells"
)

// Options come from the command line.
type Options struct {
	Save, Restart string
	WallTime      time.Duration
	Verbose       bool
}

// Sim is a running case.
type Sim struct {
	deck  *deck.Deck
	opt   Options
	out   io.Writer
	grid  *grid.Grid
	model *flow.Model
	wells *wells.Set
	jac   *linear.Matrix

	u        []linear.Pair
	time, dt float64
	cuts     int
}

// New sets up the case on all ranks of comm.
func New(comm *mpi.Comm, d *deck.Deck, opt Options, out io.Writer) (*Sim, error) {
	s := &Sim{deck: d, opt: opt, out: out, dt: d.FirstStep}
	var err error
	if s.grid, err = grid.New(comm, d.NX, d.NY); err != nil {
		return nil, err
	}
	if s.model, err = flow.NewModel(s.grid, d.Params); err != nil {
		return nil, err
	}
	if s.wells, err = wells.New(s.model, d.Wells); err != nil {
		return nil, err
	}
	s.jac = linear.NewMatrix(s.grid)
	s.u = make([]linear.Pair, s.grid.Len())
	for c := range s.u {
		s.u[c] = linear.Pair{d.P0, d.Sw0}
	}
	if opt.Restart != "" {
		if err := s.restore(opt.Restart); err != nil {
			return nil, err
		}
	}
	return s, nil
}

// Close releases the communicators.
func (s *Sim) Close() {
	s.wells.Free()
	s.grid.Comm.Free()
}

func (s *Sim) printf(format string, args ...any) {
	if s.grid.Comm.Rank() == 0 {
		fmt.Fprintf(s.out, format, args...)
	}
}

// Run simulates to the last report time, or until the wall time is used up.
func (s *Sim) Run() error {
	began := time.Now()
	for r := 1; r <= s.deck.Reports; r++ {
		until := float64(r) * s.deck.ReportDays
		if until <= s.time+1e-9 {
			continue
		}
		for s.time < until-1e-9 {
			if err := s.step(until - s.time); err != nil {
				return err
			}
		}
		if err := s.summary(); err != nil {
			return err
		}
		late := s.opt.WallTime > 0 && time.Since(began) > s.opt.WallTime
		late, err := mpi.BcastValue(s.grid.Comm, late, 0)
		if err != nil {
			return err
		}
		if late {
			s.printf("out of wall time\n")
			break
		}
	}
	if s.opt.Save != "" {
		return s.save(s.opt.Save)
	}
	return nil
}

func (s *Sim) summary() error {
	local := make([]float64, 3)
	for _, c := range s.grid.Owned {
		v := s.model.InPlace(s.u[c])
		local[0] += v[0]
		local[1] += v[1]
		local[2] += s.u[c][0]
	}
	field := make([]float64, 3)
	sums := s.grid.Comm.Ireduce(local, field, mpi.Sum, 0)
	reports, err := s.wells.Collect()
	if _, werr := sums.Wait(); err == nil {
		err = werr
	}
	if err != nil {
		return err
	}
	for k, w := range reports {
		s.printf("  well %d: water %9.1f oil %9.1f shut %v\n", k, w.Water, w.Oil, w.Shut)
	}
	s.printf("day %5.0f: FWIP %.0f FOIP %.0f FPR %.1f, %d cuts\n",
		s.time, field[0], field[1], field[2]/float64(s.deck.NX*s.deck.NY), s.cuts)
	return nil
}
