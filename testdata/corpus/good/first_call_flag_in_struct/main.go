// A solver sets itself up on its first call, which all ranks make together.
package main

import "github.com/mpivet/mpivet/runtime/mpi"

type solver struct {
	comm  *mpi.Comm
	ready bool
	scale float64
}

func (s *solver) apply(v []float64) error {
	if !s.ready {
		if err := s.comm.Allreduce(float64(len(v)), &s.scale, mpi.Sum); err != nil {
			return err
		}
		s.ready = true
	}
	for i := range v {
		v[i] /= s.scale
	}
	return nil
}

func main() {
	mpi.Main(func(c *mpi.Comm) error {
		s, v := &solver{comm: c}, make([]float64, c.Rank())
		for range 3 {
			if err := s.apply(v); err != nil {
				return err
			}
			if err := c.Barrier(); err != nil {
				return err
			}
		}
		return nil
	})
}
