package dump

import (
	"errors"
	"fmt"

	"github.com/mpivet/mpivet/runtime/mpi"
	"github.com/mpivet/mpivet/runtime/mpifile"

	"weibel/internal/diag"
	"weibel/internal/grid"
	"weibel/internal/plasma"
)

// Restore is collective, and needs as many ranks as wrote the file.
func Restore(path string, s *diag.State) (err error) {
	p := s.Patch
	f, err := mpifile.Open(p.Cart.Comm, path)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, f.Close()) }()
	var mine stamp
	if err := f.ReadOrdered(&mine); err != nil {
		return err
	}
	head, err := mpi.BcastValue(p.Cart.Comm, mine, 0)
	if err != nil {
		return err
	}
	if int(head.Ranks) != p.Cart.Size() || int(head.Species) != len(s.Species) {
		return fmt.Errorf("%s is for %d ranks and %d species", path, head.Ranks, head.Species)
	}
	s.Step = int(head.Step)
	for _, v := range []grid.Vector{s.Fields.E, s.Fields.B} {
		for _, a := range v {
			if err := f.ReadBlock(p.Interior(a), p.Global[:], p.Start[:], p.N[:]); err != nil {
				return err
			}
		}
	}
	for _, sp := range s.Species {
		var n int64
		if err := f.ReadOrdered(&n); err != nil {
			return err
		}
		sp.Items = make([]plasma.Particle, n)
		if err := f.ReadOrdered(sp.Items); err != nil {
			return err
		}
	}
	return s.Fields.Refresh()
}
