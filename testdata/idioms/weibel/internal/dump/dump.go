// Package dump writes snapshots and checkpoints, one file for all ranks.
package dump

import (
	"errors"
	"fmt"
	"path/filepath"

	"github.com/mpivet/mpivet/runtime/mpifile"

	"weibel/internal/diag"
	"weibel/internal/grid"
)

// Snapshots writes B as three global arrays.
type Snapshots struct{ Dir string }

func (w Snapshots) Sample(s *diag.State) error {
	f, err := mpifile.Create(s.Patch.Cart.Comm, filepath.Join(w.Dir, fmt.Sprintf("b%06d.raw", s.Step)))
	if err != nil {
		return err
	}
	return errors.Join(writeVector(f, s.Patch, s.Fields.B), f.Close())
}

func (Snapshots) Close(*diag.State) error { return nil }

func writeVector(f *mpifile.File, p *grid.Patch, v grid.Vector) error {
	for _, a := range v {
		if err := f.WriteBlock(p.Interior(a), p.Global[:], p.Start[:], p.N[:]); err != nil {
			return err
		}
	}
	return nil
}

// Every rank has a stamp at the head of a checkpoint.
type stamp struct{ Step, Ranks, Species int64 }

// Save is collective.
func Save(path string, s *diag.State) (err error) {
	f, err := mpifile.Create(s.Patch.Cart.Comm, path)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, f.Close()) }()
	if err := f.WriteOrdered(stamp{int64(s.Step), int64(s.Patch.Cart.Size()), int64(len(s.Species))}); err != nil {
		return err
	}
	for _, v := range []grid.Vector{s.Fields.E, s.Fields.B} {
		if err := writeVector(f, s.Patch, v); err != nil {
			return err
		}
	}
	for _, sp := range s.Species {
		if err := f.WriteOrdered(int64(len(sp.Items))); err != nil {
			return err
		}
		if err := f.WriteOrdered(sp.Items); err != nil {
			return err
		}
	}
	return nil
}
