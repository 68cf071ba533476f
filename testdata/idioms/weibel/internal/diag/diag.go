// Package diag has the run-time diagnostics.
package diag

import (
	"cmp"
	"fmt"
	"log"
	"math"
	"slices"

	"github.com/mpivet/mpivet/runtime/mpi"

	"weibel/internal/grid"
	"weibel/internal/maxwell"
	"weibel/internal/plasma"
)

// State is what a diagnostic may look at.
type State struct {
	Step    int
	Dx      float64
	Patch   *grid.Patch
	Fields  *maxwell.Fields
	Species []*plasma.Species
	Log     *log.Logger
}

// A Diagnostic's methods are collective.
type Diagnostic interface {
	Sample(*State) error
	Close(*State) error
}

// Energy reports one sample late, so that its reduction hides behind the steps between.
type Energy struct {
	local, total [3]float64
	step         int
	pending      *mpi.Request
}

func (e *Energy) Sample(s *State) error {
	if err := e.flush(s); err != nil {
		return err
	}
	e.local = [3]float64{s.Fields.Energy(s.Fields.E), s.Fields.Energy(s.Fields.B)}
	for _, sp := range s.Species {
		e.local[2] += sp.Kinetic(s.Dx)
	}
	e.step = s.Step
	e.pending = s.Patch.Cart.Ireduce(&e.local, &e.total, mpi.Sum, 0)
	return nil
}

func (e *Energy) flush(s *State) error {
	if e.pending == nil {
		return nil
	}
	_, err := e.pending.Wait()
	e.pending = nil
	if err == nil && s.Patch.IsRoot() {
		t := e.total
		s.Log.Printf("step %4d  E %.4e  B %.4e  kinetic %.5e  sum %.5e", e.step, t[0], t[1], t[2], t[0]+t[1]+t[2])
	}
	return err
}

func (e *Energy) Close(s *State) error { return e.flush(s) }

// Filaments finds the strongest mode along X of By averaged over Y.
type Filaments struct {
	column *mpi.Cart // the patches that share a range of X
	heads  *mpi.Comm // the first patch of each column; nil on the others
}

func NewFilaments(p *grid.Patch) (*Filaments, error) {
	column, err := p.Cart.Sub(false, true)
	if err != nil {
		return nil, err
	}
	color := mpi.Undefined
	if column.Rank() == 0 {
		color = 0
	}
	heads, err := p.Cart.Split(color, p.Start[grid.X])
	if err != nil {
		column.Free()
		return nil, err
	}
	return &Filaments{column, heads}, nil
}

func (f *Filaments) Sample(s *State) error {
	p := s.Patch
	part := make([]float64, p.N[grid.X])
	for i := range part {
		for j := range p.N[grid.Y] {
			part[i] += s.Fields.B[1][p.At(i, j)] / float64(p.Global[grid.Y])
		}
	}
	mean := make([]float64, len(part))
	if err := f.column.Reduce(part, mean, mpi.Sum, 0); err != nil {
		return err
	}
	if f.heads == nil {
		return nil
	}
	var line []float64
	if err := f.heads.Gatherv(mean, &line, nil, 0); err != nil {
		return err
	}
	if f.heads.Rank() == 0 {
		mode, amplitude := strongest(line)
		s.Log.Printf("step %4d  mode %d has amplitude %.3e", s.Step, mode, amplitude)
	}
	return nil
}

func (f *Filaments) Close(*State) error {
	f.heads.Free()
	return f.column.Free()
}

func strongest(line []float64) (mode int, amplitude float64) {
	n := float64(len(line))
	for m := 1; m <= len(line)/2; m++ {
		var re, im float64
		for i, v := range line {
			sin, cos := math.Sincos(2 * math.Pi * float64(m*i) / n)
			re, im = re+v*cos, im+v*sin
		}
		if a := 2 * math.Hypot(re, im) / n; a > amplitude {
			mode, amplitude = m, a
		}
	}
	return mode, amplitude
}

// Tracks follows the species marked as tracked.
type Tracks struct{}

func (Tracks) Sample(s *State) error {
	c := s.Patch.Cart.Comm
	for _, sp := range s.Species {
		if !sp.Tracked || sp.Total == 0 {
			continue
		}
		var fastest plasma.Particle
		mine := mpi.Loc[float64]{Rank: c.Rank()}
		if len(sp.Items) > 0 {
			fastest = slices.MaxFunc(sp.Items, func(a, b plasma.Particle) int { return cmp.Compare(a.Gamma(), b.Gamma()) })
			mine.Value = fastest.Gamma()
		}
		best, err := mpi.AllreduceValue(c, mine, mpi.MaxLoc)
		if err != nil {
			return err
		}
		if err := c.Bcast(&fastest, best.Rank); err != nil {
			return err
		}
		s.Log.Printf("step %4d  %s %d leads with gamma %.3f at %.1f", s.Step, sp.Name, fastest.ID, best.Value, fastest.Pos)
	}
	return nil
}

func (Tracks) Close(*State) error { return nil }

// Census fails on all ranks if particles were lost.
func Census(s *State) error {
	counts := make([]int64, len(s.Species))
	for k, sp := range s.Species {
		counts[k] = int64(len(sp.Items))
	}
	if err := s.Patch.Cart.Allreduce(mpi.InPlace, counts, mpi.Sum); err != nil {
		return err
	}
	for k, sp := range s.Species {
		if counts[k] != sp.Total {
			return fmt.Errorf("%s has %d particles of %d", sp.Name, counts[k], sp.Total)
		}
	}
	return nil
}
