// Package warm calls a collective of another package under a condition that all ranks have voted on.
package warm

import (
	"os"

	"github.com/mpivet/mpivet/runtime/mpi"

	"cases/good/library_syncs_after_vote/fence"
)

// Up waits for the other ranks, unless all are ready.
func Up(c *mpi.Comm) error {
	if c.Rank() == 0 {
		if _, err := mpi.BcastValue(c, 1, 0); err != nil {
			return err
		}
	} else if _, err := mpi.BcastValue(c, 0, 0); err != nil {
		return err
	}
	ready, err := mpi.AllreduceValue(c, os.Getpid()%2 == 0, mpi.And)
	if err != nil {
		return err
	}
	if !ready {
		if err := fence.Wait(c); err != nil {
			return err
		}
	}
	return c.Agree(nil)
}
