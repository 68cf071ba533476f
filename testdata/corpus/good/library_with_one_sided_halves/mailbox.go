// Package mailbox is a library with no main. Each function is one half of an exchange.
package mailbox

import "github.com/mpivet/mpivet/runtime/mpi"

// Submit sends a result to the collector.
func Submit(c *mpi.Comm, result []float64) error { return c.Send(result, 0, 7) }

// Collect receives a result from every other rank. Rank 0 calls it.
func Collect(c *mpi.Comm) ([][]float64, error) {
	results := make([][]float64, c.Size())
	for source := 1; source < c.Size(); source++ {
		if _, err := c.Recv(&results[source], source, 7); err != nil {
			return nil, err
		}
	}
	return results, nil
}

// Next receives from the previous rank. Rank 0 must not call it.
func Next(c *mpi.Comm, into any) error {
	_, err := c.Recv(into, c.Rank()-1, 8)
	return err
}

// Outbox holds sends until Flush.
type Outbox struct {
	Comm *mpi.Comm
	reqs []*mpi.Request
}

// Post starts a send.
func (o *Outbox) Post(data []byte, dest int) { o.reqs = append(o.reqs, o.Comm.Isend(data, dest, 9)) }

// Flush completes all sends.
func (o *Outbox) Flush() error {
	defer func() { o.reqs = nil }()
	return mpi.WaitAll(o.reqs...)
}
