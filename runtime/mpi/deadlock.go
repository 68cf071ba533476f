package mpi

import (
	"errors"
	"runtime"
	"time"

	"github.com/mpivet/mpivet/runtime/internal/engine"
	"github.com/mpivet/mpivet/runtime/internal/launch"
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

// letRankZeroReport holds back an error that all ranks get at once. Launchers other than
// mpigo show every rank's, and a thousand copies would bury the report.
func (e *Env) letRankZeroReport(err error) {
	shared := errors.Is(err, ErrDeadlock) || errors.Is(err, ErrMismatch)
	if shared && e.job.Rank() != 0 && e.job.Launcher() != launch.Mpigo {
		time.Sleep(5 * launch.OutputDelay)
	}
}

// madeBy lets reports name c after the call that made it, for as long as c can be used.
func (c *Comm) madeBy(call engine.Call) *Comm {
	c.env.watcher.Name(c.id, call)
	runtime.AddCleanup(c.communicator, c.env.watcher.Forget, c.id)
	return c
}
