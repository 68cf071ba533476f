// The flag is set in a loop that an empty rank never enters.
package main

import "github.com/mpivet/mpivet/runtime/mpi"

type solver struct {
	comm  *mpi.Comm
	ready bool
	scale float64
}

func (s *solver) apply(v []float64) error {
	if !s.ready { // BUG: collective
		if err := s.comm.Allreduce(float64(len(v)), &s.scale, mpi.Sum); err != nil { // BUG: collective
			return err
		}
		for range v { // BUG: collective
			s.ready = true // BUG: collective
		}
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
			if err := s.apply(v); err != nil { // BUG: collective
				return err
			}
			if err := c.Barrier(); err != nil { // BUG: collective
				return err
			}
		}
		return nil
	})
}
