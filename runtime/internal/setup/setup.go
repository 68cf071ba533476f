// Package setup holds what a rank is started with. It lets package mpitest
// pass options to package mpi that programs can't.
package setup

import (
	"errors"
	"fmt"
	"time"

	"github.com/mpivet/mpivet/internal/settings"
	"github.com/mpivet/mpivet/runtime/internal/errs"
	"github.com/mpivet/mpivet/runtime/internal/hooks"
	"github.com/mpivet/mpivet/runtime/internal/launch"
	"github.com/mpivet/mpivet/runtime/internal/trace"
	"github.com/mpivet/mpivet/runtime/internal/watch"
	"github.com/mpivet/mpivet/runtime/transport"
)

// A Config holds a rank's settings.
type Config struct {
	// Job is the job to run in, or nil for the one that started the process.
	Job         *launch.Job
	Strict      bool
	Components  []transport.Component // the transports that exist
	Transports  string                // as in [settings.Transport]
	Collectives string                // as in [settings.Collectives]
	Timeout     time.Duration         // for start-up; 0 means none
	Watch       watch.Config
	Trace       trace.Config
	Hooks       *hooks.Hooks // may be nil; if set, they take the place of the trace's
}

// FromEnvironment returns the settings that the user asks for. Errors wrap ErrArgument.
func FromEnvironment() (*Config, error) {
	c := &Config{Components: transport.Components(), Transports: settings.Transport.Text(), Collectives: settings.Collectives.Text()}
	var faults [4]error
	c.Strict, faults[0] = settings.Strict.Get()
	c.Timeout, faults[1] = settings.InitTimeout.Get()
	c.Watch, faults[2] = watch.FromEnvironment()
	c.Trace, faults[3] = trace.FromEnvironment()
	if err := errors.Join(faults[:]...); err != nil {
		return nil, fmt.Errorf("%w: %w", errs.ErrArgument, err)
	}
	return c, nil
}
