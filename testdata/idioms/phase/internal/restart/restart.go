// Package restart writes checkpoints that any number of ranks can read.
package restart

import (
	"fmt"

	"github.com/mpivet/mpivet/runtime/mpifile"

	"phase/internal/model"
)

const magic = 0x50484153

type header struct {
	Magic        int
	Cells        [3]int
	Step, Offset int
}

// Write stores the state. The file appears only if all of it was written.
func Write(path string, s *model.State) error {
	g := s.Grid
	f, err := mpifile.Create(g.Cart.Comm, path)
	if err != nil {
		return err
	}
	var head []header
	if g.Root() {
		head = append(head, header{magic, g.Global, s.Step, s.Offset})
	}
	if err := f.WriteOrdered(head); err != nil {
		f.Close()
		return err
	}
	for _, field := range [][]float64{s.Phi, s.T} {
		if err := f.WriteBlock(g.Interior(field), g.Global[:], g.Start[:], g.Size[:]); err != nil {
			f.Close()
			return err
		}
	}
	return f.Close()
}

// Read replaces the state by a checkpoint's.
func Read(path string, s *model.State) error {
	g := s.Grid
	f, err := mpifile.Open(g.Cart.Comm, path)
	if err != nil {
		return err
	}
	defer f.Close()

	head := make([]header, 1)
	mine := head[:0]
	if g.Root() {
		mine = head
	}
	if err := f.ReadOrdered(mine); err != nil {
		return err
	}
	if g.Root() && (head[0].Magic != magic || head[0].Cells != g.Global) {
		err = fmt.Errorf("%s is not a checkpoint of %v cells", path, g.Global)
	}
	if err := g.Cart.Agree(err); err != nil {
		return err
	}
	clock := [2]int{head[0].Step, head[0].Offset}
	if err := g.Cart.Bcast(&clock, 0); err != nil {
		return err
	}
	s.Step, s.Offset = clock[0], clock[1]
	for _, field := range [][]float64{s.Phi, s.T} {
		if err := f.ReadBlock(g.Interior(field), g.Global[:], g.Start[:], g.Size[:]); err != nil {
			return err
		}
	}
	return nil
}
