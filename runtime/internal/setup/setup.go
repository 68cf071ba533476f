// Package setup holds what a rank is started with. It lets package mpitest
// pass options to package mpi that programs can't.
package setup

import (
	"fmt"
	"os"
	"strconv"
	"time"

	"github.com/mpivet/mpivet/runtime/internal/coll"
	"github.com/mpivet/mpivet/runtime/internal/engine"
	"github.com/mpivet/mpivet/runtime/internal/errs"
	"github.com/mpivet/mpivet/runtime/internal/launch"
	"github.com/mpivet/mpivet/runtime/internal/watch"
)

// StrictVar names the variable that turns strict mode on.
const StrictVar = "MPIVET_STRICT"

// A Config holds a rank's settings.
type Config struct {
	// Job is the job to run in, or nil for the one that started the process.
	Job         *launch.Job
	Strict      bool
	Transports  string        // as in engine.TransportVar
	Collectives string        // as in coll.Variable
	Timeout     time.Duration // for start-up; 0 means none
	Watch       watch.Config
}

// FromEnvironment returns the settings that the user asks for. Errors wrap ErrArgument.
func FromEnvironment() (*Config, error) {
	c := &Config{Transports: os.Getenv(engine.TransportVar), Collectives: os.Getenv(coll.Variable)}
	var err error
	if text := os.Getenv(StrictVar); text != "" {
		if c.Strict, err = strconv.ParseBool(text); err != nil {
			return nil, fmt.Errorf("%w: %s=%q is not 1 or 0", errs.ErrArgument, StrictVar, text)
		}
	}
	if c.Timeout, err = launch.Timeout(); err == nil {
		c.Watch, err = watch.FromEnvironment()
	}
	if err != nil {
		return nil, fmt.Errorf("%w: %w", errs.ErrArgument, err)
	}
	return c, nil
}
