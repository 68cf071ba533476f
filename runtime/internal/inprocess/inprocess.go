// Package inprocess runs a job's ranks as goroutines, and gathers what became of them.
// It is the body of package mpitest, with the settings that the runtime's own tests need.
package inprocess

import (
	"cmp"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"sync"
	"time"

	"github.com/mpivet/mpivet/runtime/internal/comm"
	"github.com/mpivet/mpivet/runtime/internal/goroutines"
	"github.com/mpivet/mpivet/runtime/internal/hooks"
	"github.com/mpivet/mpivet/runtime/internal/launch"
	"github.com/mpivet/mpivet/runtime/internal/setup"
	"github.com/mpivet/mpivet/runtime/mpi"
)

// A Config holds a job's settings. Those that are zero, but for Strict, come from the environment.
type Config struct {
	Strict     bool
	Transports string
	// Delay is how long a standstill lasts before it is reported.
	Delay time.Duration
	// Warn gets the pictures of standstills that do not end the job.
	Warn func(picture string)
	// Grace is how long ranks have to return once the job has failed.
	Grace time.Duration
	// Hooks, if not nil, returns those of a rank, or nil.
	Hooks func(rank int) *hooks.Hooks
}

const defaultGrace = 10 * time.Second

// errExited is the error of a rank that did not return, as after t.Fatal.
var errExited = errors.New("its goroutine ended without returning, as t.Fatal makes it")

// A job is one call of Run.
type job struct {
	Config
	scope  *goroutines.Scope
	failed chan struct{} // closed once outcome.Cause is set

	mu      sync.Mutex
	outcome Outcome
}

// Run runs fn on n ranks. The caller's goroutine is no part of the job.
func (c Config) Run(n int, fn func(world *mpi.Comm) error) Outcome {
	j := &job{Config: c, scope: goroutines.TestScope(), failed: make(chan struct{})}
	j.outcome.Errors = make([]error, n)
	running, ended := map[int]bool{}, make(chan int, n)
	for rank, place := range launch.InProcess(n) {
		running[rank] = true
		go func() {
			defer func() { ended <- rank }()
			j.runRank(place, fn)
		}()
	}
	var giveUp <-chan time.Time
	for failed := j.failed; len(running) > 0; {
		select {
		case rank := <-ended:
			delete(running, rank)
		case <-failed:
			failed, giveUp = nil, time.After(cmp.Or(c.Grace, defaultGrace))
		case <-giveUp:
			return j.result(running)
		}
	}
	return j.result(nil)
}

func (j *job) runRank(place *launch.Job, fn func(world *mpi.Comm) error) {
	env, err := comm.Init(func(c *setup.Config) { j.configure(c, place) })
	if err != nil {
		j.fail(place, err)
		return
	}
	returned := false
	defer func() {
		switch value := recover(); {
		case value != nil:
			err = fmt.Errorf("panic: %v\n\n%s", value, debug.Stack())
		case !returned:
			// After Comm.Abort this one is too late to count, and Finalize tells of the first.
			place.Abort(1, errExited.Error())
			j.fail(place, cmp.Or(env.Finalize(), errExited))
			return
		}
		j.fail(place, err)
		j.fail(place, env.Finalize())
	}()
	err = fn((*mpi.Comm)(env.World()))
	returned = true
}

func (j *job) configure(c *setup.Config, place *launch.Job) {
	c.Job, c.Strict, c.Transports = place, j.Strict, cmp.Or(j.Transports, c.Transports)
	c.Watch.Test, c.Watch.Delay = j.scope, cmp.Or(j.Delay, c.Watch.Delay)
	if j.Hooks != nil {
		c.Hooks = j.Hooks(place.Rank())
	}
	show := c.Watch.Report
	c.Watch.Report = func(picture string, fatal bool) {
		switch {
		case fatal:
			j.mu.Lock()
			defer j.mu.Unlock()
			j.outcome.Deadlock = picture
			j.setCause(mpi.ErrDeadlock)
		case j.Warn != nil:
			j.Warn(picture)
		default:
			show(picture, fatal) // not the test's log, which is lost if the test times out
		}
	}
}

// fail ends the job for a rank's error, unless that is nil or not the rank's first.
func (j *job) fail(place *launch.Job, err error) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if rank := place.Rank(); err != nil && j.outcome.Errors[rank] == nil {
		j.outcome.Errors[rank] = err
		j.setCause(fmt.Errorf("rank %d: %w", rank, err))
		place.Abort(1, err.Error())
	}
}

func (j *job) setCause(err error) {
	if j.outcome.Cause == nil {
		j.outcome.Cause = err
		close(j.failed)
	} else if errors.Is(j.outcome.Cause, mpi.ErrPeerLost) && !errors.Is(err, mpi.ErrPeerLost) {
		j.outcome.Cause = err // a peer may notice the loss before the lost rank has told why
	}
}

func (j *job) result(running map[int]bool) Outcome {
	j.mu.Lock()
	defer j.mu.Unlock()
	out := j.outcome
	out.Errors = slices.Clone(out.Errors)
	for rank := range out.Errors {
		if running[rank] {
			out.Running = append(out.Running, rank)
		}
	}
	return out
}
