package sim

import (
	"errors"
	"fmt"
	"math"

	"github.com/mpivet/mpivet/runtime/mpi"

	"reservoir/internal/grid"
	"reservoir/internal/linear"
)

var errDiverged = errors.New("Newton's method did not converge")

// newton advances s.u from old by dt, and returns the number of iterations.
func (s *Sim) newton(old []linear.Pair, dt float64) (int, error) {
	res := make([]linear.Pair, len(old))
	for it := 0; it <= s.deck.MaxNewton; it++ {
		if err := grid.Update(s.grid, s.u); err != nil {
			return it, err
		}
		s.model.Assemble(s.jac, res, s.u, old, dt)
		s.wells.Assemble(s.jac, res, s.u, dt)

		var worst float64
		for _, c := range s.grid.Owned {
			worst = max(worst, math.Abs(res[c][0]), math.Abs(res[c][1]))
		}
		if math.IsNaN(worst) {
			worst = math.Inf(1)
		}
		worst /= s.model.PoreVolume()
		cnv, err := mpi.AllreduceValue(s.grid.Comm, worst, mpi.Max)
		if err != nil {
			return it, err
		}
		if s.opt.Verbose {
			s.printf("    newton %d: %.3e\n", it, cnv)
		}
		if cnv < s.deck.Tol {
			return it, nil
		}
		if it == s.deck.MaxNewton || math.IsInf(cnv, 0) {
			break
		}
		dx, err := s.jac.Solve(res, 1e-3, 200)
		if err != nil {
			return it, err
		}
		for _, c := range s.grid.Owned {
			// Appleyard's chop.
			ds := max(-0.2, min(0.2, dx[c][1]))
			s.u[c] = linear.Pair{s.u[c][0] - dx[c][0], max(0, min(1, s.u[c][1]-ds))}
		}
	}
	return s.deck.MaxNewton, errDiverged
}

// step takes one time step of at most limit days, cutting it until it converges.
func (s *Sim) step(limit float64) error {
	old := append([]linear.Pair(nil), s.u...)
	dt := min(s.dt, limit)
	for {
		iters, err := s.newton(old, dt)
		if err == nil {
			s.time += dt
			if iters <= 4 {
				s.dt = min(2*s.dt, s.deck.ReportDays)
			}
			break
		}
		if !errors.Is(err, errDiverged) && !errors.Is(err, linear.ErrStalled) {
			return err
		}
		copy(s.u, old)
		dt /= 3
		s.dt = dt
		s.cuts++
		if dt < 1e-6 {
			return fmt.Errorf("day %g: time step too small: %w", s.time, err)
		}
	}
	changed, err := s.wells.Control(s.u)
	if err != nil {
		return err
	}
	if err := s.grid.Comm.Allreduce(&changed, &changed, mpi.Or); err != nil {
		return err
	}
	if changed {
		s.dt = min(s.dt, s.deck.FirstStep/4)
	}
	return nil
}
