//corpus:unseen

// The next input is stored while the reduction still reads it.
package main

import (
	"flag"
	"math/rand/v2"

	"github.com/mpivet/mpivet/runtime/mpi"
)

type monitor struct {
	comm          *mpi.Comm
	req           *mpi.Request
	local, global float64
	started       bool
}

func (m *monitor) converged(residual float64) (bool, error) {
	m.local = residual // BUG: inflight
	if m.started {     // BUG: inflight
		if _, err := m.req.Wait(); err != nil {
			return false, err
		}
		if m.global < 1e-3 {
			return true, nil
		}
	}
	m.local = residual                                                       // BUG: inflight
	m.req, m.started = m.comm.Iallreduce(&m.local, &m.global, mpi.Max), true // BUG: inflight
	return false, nil
}

var limit = flag.Int("limit", 100, "most iterations")

func main() {
	flag.Parse()
	mpi.Main(func(c *mpi.Comm) error {
		m := monitor{comm: c}
		residual := 1 + rand.Float64()
		for range *limit {
			residual /= 2
			done, err := m.converged(residual) // BUG: inflight
			if err != nil || done {
				return err
			}
		}
		_, err := m.req.Wait()
		return err
	})
}
