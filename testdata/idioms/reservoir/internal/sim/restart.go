package sim

import (
	"errors"
	"fmt"

	"github.com/mpivet/mpivet/runtime/mpifile"

	"reservoir/internal/linear"
)

// stamp follows the cells in a restart file. Wells are reopened at a restart.
type stamp struct {
	NX, NY     int64
	Time, Step float64
}

func (s *Sim) layout() (shape, start, size []int) {
	g := s.grid
	return []int{g.NY, g.NX}, []int{g.J0, g.I0}, []int{g.NJ, g.NI}
}

func (s *Sim) stampOffset() int64 { return int64(16 * s.grid.NX * s.grid.NY) }

func (s *Sim) save(path string) error {
	g := s.grid
	f, err := mpifile.Create(g.Comm, path)
	if err != nil {
		return err
	}
	shape, start, size := s.layout()
	values := make([]float64, len(g.Owned))
	for k := range 2 {
		for n, c := range g.Owned {
			values[n] = s.u[c][k]
		}
		if err := f.WriteBlock(values, shape, start, size); err != nil {
			return errors.Join(err, f.Close())
		}
	}
	if g.Comm.Rank() == 0 {
		err = f.WriteAt(stamp{int64(g.NX), int64(g.NY), s.time, s.dt}, s.stampOffset())
	}
	return errors.Join(err, f.Close())
}

func (s *Sim) restore(path string) error {
	g := s.grid
	f, err := mpifile.Open(g.Comm, path)
	if err != nil {
		return err
	}
	defer f.Close()
	var st stamp
	err = f.ReadAt(&st, s.stampOffset())
	if err == nil && (int(st.NX) != g.NX || int(st.NY) != g.NY) {
		err = fmt.Errorf("%s is for another grid", path)
	}
	if err := g.Comm.Agree(err); err != nil {
		return err
	}
	shape, start, size := s.layout()
	p, sw := make([]float64, len(g.Owned)), make([]float64, len(g.Owned))
	for _, field := range [][]float64{p, sw} {
		if err := f.ReadBlock(field, shape, start, size); err != nil {
			return err
		}
	}
	for n, c := range g.Owned {
		s.u[c] = linear.Pair{p[n], sw[n]}
	}
	s.time, s.dt = st.Time, st.Step
	return nil
}
