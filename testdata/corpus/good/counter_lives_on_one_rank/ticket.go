// Package ticket is a shared counter, like NXTVAL in Global Arrays.
package ticket

import (
	"errors"

	"github.com/mpivet/mpivet/runtime/mpi"
)

type Counter struct {
	win  *mpi.Window[int]
	host int
}

// New is collective. Only host holds memory.
func New(c *mpi.Comm, host int) (*Counter, error) {
	n := 0
	if c.Rank() == host {
		n = 1
	}
	w, err := mpi.NewWindow[int](c, n)
	if err != nil {
		return nil, err
	}
	return &Counter{w, host}, nil
}

// Take reserves n tickets and returns the first.
func (c *Counter) Take(n int) (first int, err error) {
	if err := c.win.RLock(c.host); err != nil {
		return 0, err
	}
	defer func() { err = errors.Join(err, c.win.Unlock(c.host)) }()
	return c.win.FetchAndOp(n, mpi.Sum, c.host, 0)
}

// Close is collective.
func (c *Counter) Close() error { return c.win.Free() }
