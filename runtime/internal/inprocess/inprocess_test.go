package inprocess_test

import (
	"errors"
	"testing"
	"time"

	"github.com/mpivet/mpivet/runtime/internal/inprocess"
	"github.com/mpivet/mpivet/runtime/mpi"
)

func TestFailedJobDoesNotWaitForEver(t *testing.T) {
	started := make(chan struct{})
	out := inprocess.Config{Grace: time.Millisecond}.Run(2, func(c *mpi.Comm) error {
		if c.Rank() == 0 {
			<-started
			return errors.New("trouble")
		}
		close(started)
		<-t.Context().Done()
		return nil
	})
	out.Running = out.Running[len(out.Running)-1:] // rank 0 may still be finalizing
	if got, want := out.String(), "rank 0: trouble\nrank 1: left running, outside any MPI call"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
