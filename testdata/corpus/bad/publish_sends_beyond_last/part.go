// Package part sends to rank Size.
package part

import "github.com/mpivet/mpivet/runtime/mpi"

// Ordered runs f on one rank at a time.
func Ordered(c *mpi.Comm, f func() error) error {
	var failure error
	for turn := range c.Size() {
		if turn == c.Rank() {
			failure = f()
		}
		if err := c.Barrier(); err != nil {
			return err
		}
	}
	return c.Agree(failure)
}

// OnRoot runs f on the root and gives everyone its result.
func OnRoot[T any](c *mpi.Comm, root int, f func() (T, error)) (v T, err error) {
	if c.Rank() == root {
		v, err = f()
	}
	if err := c.Agree(err); err != nil {
		return v, err
	}
	return mpi.BcastValue(c, v, root)
}

// Shift passes buf one rank up. The caller gives its own rank and the size.
func Shift(c *mpi.Comm, rank, size int, buf []float64) error {
	if rank+1 < size {
		if err := c.Send(buf, rank+1, 0); err != nil {
			return err
		}
	}
	if rank > 0 {
		_, err := c.Recv(buf, rank-1, 0)
		return err
	}
	return nil
}

// Publish sends v if isRoot, which must be true on rank 0 alone, and else receives it.
func Publish(c *mpi.Comm, isRoot bool, v *int) error {
	if !isRoot {
		_, err := c.Recv(v, 0, 1)
		return err
	}
	for r := 1; r <= c.Size(); r++ { // BUG: argument
		if err := c.Send(v, r, 1); err != nil { // BUG: argument
			return err
		}
	}
	return nil
}

// Swap trades buffers with a peer, which must name this rank in turn.
func Swap(c *mpi.Comm, peer int, out, in []byte) error {
	if c.Rank() < peer {
		if err := c.Send(out, peer, 2); err != nil {
			return err
		}
	}
	if _, err := c.Recv(in, peer, 2); err != nil || c.Rank() < peer {
		return err
	}
	return c.Send(out, peer, 2)
}
