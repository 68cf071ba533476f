package mpi

import (
	"runtime"

	"github.com/mpivet/mpivet/runtime/internal/engine"
	"github.com/mpivet/mpivet/runtime/internal/setup"
	"github.com/mpivet/mpivet/runtime/internal/watch"
)

// WithoutDeadlockAbort makes a deadlock print its report and leave the job running, as
// MPIVET_DEADLOCK=print does. It is for programs in which only a timer will end a wait
// of all ranks, since the runtime can't see timers.
func WithoutDeadlockAbort() Option {
	return func(c *setup.Config) {
		if c.Watch.Mode == watch.Abort {
			c.Watch.Mode = watch.Print
		}
	}
}

// madeBy lets reports name c after the call that made it, for as long as c can be used.
func (c *Comm) madeBy(call engine.Call) *Comm {
	c.env.watcher.Name(c.id, call)
	runtime.AddCleanup(c.communicator, c.env.watcher.Forget, c.id)
	return c
}
