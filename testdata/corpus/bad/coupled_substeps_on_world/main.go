// The models' substeps, which differ in number, reduce on the world.
package main

import (
	"slices"

	"github.com/mpivet/mpivet/runtime/mpi"
)

type model struct {
	world, own            *mpi.Comm
	otherLeader, substeps int
	flux                  []float64
}

func (m *model) advance() error {
	for range m.substeps {
		if err := m.world.Allreduce(m.flux, m.flux, mpi.Sum); err != nil { // BUG: collective
			return err
		}
	}
	if m.own.Rank() == 0 {
		if _, err := m.world.Sendrecv(slices.Clone(m.flux), m.otherLeader, 7, m.flux, m.otherLeader, 7); err != nil {
			return err
		}
	}
	return m.own.Bcast(m.flux, 0)
}

func main() {
	mpi.Main(func(world *mpi.Comm) (err error) {
		if world.Size() < 2 {
			return nil
		}
		split := (world.Size() + 1) / 2
		m := &model{world: world, flux: make([]float64, 3)}
		if world.Rank() < split { // BUG: collective
			m.otherLeader, m.substeps = split, 1
			m.own, err = world.Split(0, world.Rank())
		} else {
			m.otherLeader, m.substeps = 0, 4
			m.own, err = world.Split(1, world.Rank())
		}
		if err != nil {
			return err
		}
		defer m.own.Free()
		for range 3 {
			if err := m.advance(); err != nil { // BUG: collective
				return err
			}
		}
		return nil
	})
}
