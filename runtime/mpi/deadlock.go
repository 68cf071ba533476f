package mpi

import (
	"github.com/mpivet/mpivet/runtime/internal/setup"
	"github.com/mpivet/mpivet/runtime/internal/watch"
)

// WithoutDeadlockAbort makes a deadlock print its report and leave the job running, as
// MPIVET_DEADLOCK=print does. It is for attaching a debugger to the ranks.
func WithoutDeadlockAbort() Option {
	return Option{func(c *setup.Config) {
		if c.Watch.Mode == watch.Abort {
			c.Watch.Mode = watch.Print
		}
	}}
}
