// Package restart keeps the conserved variables in a raw file, block after
// block and row after row, whatever the number of ranks.
package restart

import (
	"errors"
	"fmt"

	"github.com/mpivet/mpivet/runtime/mpifile"

	"euler/internal/casefile"
	"euler/internal/grid"
)

const cellBytes = 4 * 8

// offset is where a block starts in the file.
func offset(cs *casefile.Case, block int) int64 {
	cells := 0
	for _, ni := range cs.NI[:block] {
		cells += ni * cs.NJ
	}
	return int64(cells) * cellBytes
}

// eachRow reads or writes this rank's rows.
func eachRow(p *grid.Part, cs *casefile.Case, move func(buf any, offset int64) error) error {
	for _, s := range p.Strips {
		for j := range s.NJ {
			at := offset(cs, s.Block) + int64((s.J0+j)*s.NI)*cellBytes
			if err := move(s.Row(j), at); err != nil {
				return fmt.Errorf("block %d: %w", s.Block, err)
			}
		}
	}
	return nil
}

// Save is collective over the ranks with cells.
func Save(p *grid.Part, cs *casefile.Case, path string) error {
	f, err := mpifile.Create(p.All, path)
	if err != nil {
		return err
	}
	err = p.All.Agree(eachRow(p, cs, f.WriteAt))
	return errors.Join(err, f.Close())
}

// Load is collective too.
func Load(p *grid.Part, cs *casefile.Case, path string) error {
	f, err := mpifile.Open(p.All, path)
	if err != nil {
		return err
	}
	size, err := f.Size()
	if err == nil && size != offset(cs, len(cs.NI)) {
		err = fmt.Errorf("%s is for another grid", path)
	}
	if err == nil {
		err = eachRow(p, cs, f.ReadAt)
	}
	err = p.All.Agree(err)
	return errors.Join(err, f.Close())
}
