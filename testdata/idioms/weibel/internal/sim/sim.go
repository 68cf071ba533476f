// Package sim is the time loop.
package sim

import (
	"fmt"
	"log"
	"path/filepath"
	"time"

	"github.com/mpivet/mpivet/runtime/mpi"

	"weibel/internal/deck"
	"weibel/internal/diag"
	"weibel/internal/dump"
	"weibel/internal/grid"
	"weibel/internal/maxwell"
	"weibel/internal/plasma"
)

type scheduled struct {
	diag.Diagnostic
	every int
}

type Sim struct {
	diag.State
	deck  *deck.Deck
	dir   string
	mover *plasma.Mover
	diags []scheduled
}

// New is collective, like all of Sim's methods.
func New(world *mpi.Comm, d *deck.Deck, dir string, logger *log.Logger) (s *Sim, err error) {
	s = &Sim{State: diag.State{Dx: d.Dx, Log: logger}, deck: d, dir: dir}
	if s.Patch, err = grid.New(world, d.NX, d.NY); err != nil {
		return nil, err
	}
	if s.Fields, err = maxwell.New(s.Patch, d.Dx, d.Dt()); err != nil {
		return nil, err
	}
	if s.mover, err = plasma.NewMover(s.Patch); err != nil {
		return nil, err
	}
	for k, spec := range d.Species {
		sp, err := plasma.Load(s.Patch, spec, uint64(k))
		if err != nil {
			return nil, err
		}
		logger.Printf("%s: %d particles", sp.Name, sp.Total)
		s.Species = append(s.Species, sp)
	}
	filaments, err := diag.NewFilaments(s.Patch)
	if err != nil {
		return nil, err
	}
	s.diags = []scheduled{
		{&diag.Energy{}, d.EnergyEvery},
		{filaments, d.ProfileEvery},
		{diag.Tracks{}, d.ProfileEvery},
		{dump.Snapshots{Dir: dir}, d.SnapshotEvery},
	}
	return s, nil
}

func (s *Sim) Resume(path string) error { return dump.Restore(path, &s.State) }

func (s *Sim) due(every int) bool { return every > 0 && s.Step%every == 0 }

func (s *Sim) advance() error {
	for _, sp := range s.Species {
		sp.Push(s.Fields, s.Dx, s.deck.Dt())
		if err := s.mover.Migrate(sp); err != nil {
			return err
		}
	}
	s.Step++
	return s.Fields.Advance()
}

// Run stops early, with a checkpoint, once any rank has used up a wall time that isn't 0.
func (s *Sim) Run(wall time.Duration) error {
	began := time.Now()
	for late := false; s.Step < s.deck.Steps && !late; {
		err := s.advance()
		if err != nil {
			return fmt.Errorf("step %d: %w", s.Step, err)
		}
		for _, d := range s.diags {
			if s.due(d.every) {
				if err := d.Sample(&s.State); err != nil {
					return err
				}
			}
		}
		if wall > 0 {
			if late, err = mpi.AllreduceValue(s.Patch.Cart.Comm, time.Since(began) > wall, mpi.Or); err != nil {
				return err
			}
		}
		if late || s.due(s.deck.CheckpointEvery) {
			if err := dump.Save(filepath.Join(s.dir, "checkpoint.raw"), &s.State); err != nil {
				return err
			}
		}
	}
	if err := diag.Census(&s.State); err != nil {
		return err
	}
	var moved int
	if err := s.Patch.Cart.Reduce(s.mover.Moved, &moved, mpi.Sum, 0); err != nil {
		return err
	}
	s.Log.Printf("reached step %d after %d migrations", s.Step, moved)
	return nil
}

func (s *Sim) Close() {
	for _, d := range s.diags {
		if err := d.Close(&s.State); err != nil {
			s.Log.Print(err)
		}
	}
	s.mover.Free()
	s.Fields.Free()
	s.Patch.Free()
}
