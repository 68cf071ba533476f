// A rank that finds a hit raises the shared flag and leaves; the others read the flag after the same Barrier and leave on that trip too.
package main

import (
	"math/rand"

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
	for {
		found := rand.Float64() < 0.1
		if found {
			if _, err := w.FetchAndOp(1, mpi.Sum, 0, 0); err != nil {
				return err
			}
		}
		if err := c.Barrier(); err != nil {
			return err
		}
		hits, err := w.FetchAndOp(0, mpi.NoOp, 0, 0)
		if err != nil {
			return err
		}
		if err := c.Barrier(); err != nil {
			return err
		}
		if found {
			break
		}
		if hits > 0 {
			break
		}
	}
	return w.UnlockAll()
}
