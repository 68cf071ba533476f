package launch

import (
	"context"
	"fmt"

	"github.com/mpivet/mpivet/internal/ranks"
	"github.com/mpivet/mpivet/internal/settings"
)

// A MissingError says that start-up passed its deadline.
type MissingError struct {
	Ranks []int // those known not to have joined; empty if the launcher can't tell
}

func (e *MissingError) Error() string {
	who := "some ranks"
	if len(e.Ranks) > 0 {
		who = ranks.Format(e.Ranks)
	}
	return fmt.Sprintf("%s never joined the job before the start-up deadline; every rank must call "+
		"mpi.Init or mpi.Main, and %s sets how long to wait", who, settings.InitTimeout.Name)
}

// Unwrap returns [context.DeadlineExceeded].
func (e *MissingError) Unwrap() error { return context.DeadlineExceeded }

// An EndedError says that the job failed while this rank waited for the others.
type EndedError struct{ Notice }

func (e *EndedError) Error() string {
	switch {
	case e.Kind == RankLost:
		return fmt.Sprintf("rank %d %s", e.Rank, e.Reason)
	case e.Rank < 0:
		return "the launcher ended the job: " + e.Reason
	}
	return fmt.Sprintf("rank %d aborted the job: %s", e.Rank, e.Reason)
}
