// The variable n counts the ranks that have checked in, so it is Size, and ranks pair up only if it is even.
package main

import (
	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() { mpi.Main(run) }
func run(c *mpi.Comm) error {
	w, err := mpi.NewWindow[int](c, 1)
	if err != nil {
		return err
	}
	defer w.Free()
	if err := w.LockAll(); err != nil {
		return err
	}
	if _, err := w.FetchAndOp(1, mpi.Sum, 0, 0); err != nil {
		return err
	}
	if err := c.Barrier(); err != nil {
		return err
	}
	n, err := w.FetchAndOp(0, mpi.NoOp, 0, 0)
	if err != nil {
		return err
	}
	if err := w.UnlockAll(); err != nil {
		return err
	}
	if n%2 == 0 {
		if err := c.Barrier(); err != nil {
			return err
		}
		var v int
		_, err := c.Sendrecv(n, c.Rank()^1, 0, &v, c.Rank()^1, 0)
		return err
	}
	return nil
}
