// Package rpc hands out tickets from rank 0. Only the other ranks call Next and Leave.
package rpc

import "github.com/mpivet/mpivet/runtime/mpi"

const (
	server = 0

	tagTicket = 1
	tagLeave  = 2
)

// Next returns the first of n new tickets.
func Next(c *mpi.Comm, n int) (first int, err error) {
	_, err = c.Sendrecv(n, server, tagTicket, &first, server, tagTicket)
	return first, err
}

// Leave tells the server that this rank asks no more.
func Leave(c *mpi.Comm) error { return c.Send(0, server, tagLeave) }

// Serve answers until all others have left.
func Serve(c *mpi.Comm) error {
	for next, clients := 0, c.Size()-1; clients > 0; {
		var n int
		status, err := c.Recv(&n, mpi.AnySource, mpi.AnyTag)
		if err != nil {
			return err
		}
		if status.Tag == tagLeave {
			clients--
			continue
		}
		if err := c.Send(next, status.Source, tagTicket); err != nil {
			return err
		}
		next += n
	}
	return nil
}
