//corpus:run -n 4 -limit 3

// When the limit is reached, the last reduction is left pending.
package main

import (
	"errors"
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
	if m.started {
		if _, err := m.req.Wait(); err != nil {
			return false, err
		}
		if m.global < 1e-3 {
			return true, nil
		}
	}
	m.local = residual
	m.req, m.started = m.comm.Iallreduce(&m.local, &m.global, mpi.Max), true // BUG: request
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
			done, err := m.converged(residual) // BUG: request
			if err != nil || done {
				return err
			}
		}
		return errors.Join() // BUG: request
	})
}
