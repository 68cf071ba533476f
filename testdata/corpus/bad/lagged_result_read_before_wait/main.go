//corpus:unseen

// The result is looked at before the wait.
package main

import (
	"flag"
	"log"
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
	if m.started { // BUG: inflight
		log.Print("residual ", m.global) // BUG: inflight
		if _, err := m.req.Wait(); err != nil {
			return false, err
		}
		if m.global < 1e-3 { // BUG: inflight
			return true, nil // BUG: inflight
		}
	}
	m.local = residual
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
