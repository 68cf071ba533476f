// Package wire hides requests.
package wire

import "github.com/mpivet/mpivet/runtime/mpi"

// Pending is a send that has started.
type Pending struct{ req *mpi.Request }

// Post starts to send data.
func Post[T any](c *mpi.Comm, data []T, dest int) *Pending {
	return &Pending{req: c.Isend(data, dest, 0)} // BUG: inflight
}

// Finish waits for the send.
func (p *Pending) Finish() error {
	_, err := p.req.Wait() // BUG: inflight
	return err
}
