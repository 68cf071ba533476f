package comm

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
	"runtime/debug"
	"sync/atomic"

	"github.com/mpivet/mpivet/runtime/internal/abort"
	"github.com/mpivet/mpivet/runtime/internal/coll"
	"github.com/mpivet/mpivet/runtime/internal/connect"
	"github.com/mpivet/mpivet/runtime/internal/engine"
	"github.com/mpivet/mpivet/runtime/internal/errs"
	"github.com/mpivet/mpivet/runtime/internal/hooks"
	"github.com/mpivet/mpivet/runtime/internal/launch"
	"github.com/mpivet/mpivet/runtime/internal/setup"
	"github.com/mpivet/mpivet/runtime/internal/site"
	"github.com/mpivet/mpivet/runtime/internal/trace"
	"github.com/mpivet/mpivet/runtime/internal/watch"
)

// An Env is mpi.Env.
type Env struct {
	job         *launch.Job
	engine      *engine.Engine
	watcher     *watch.Watcher
	election    *abort.Election
	collectives *coll.Runtime
	world       *Comm
	recorder    *trace.Recorder
	hooks       *hooks.Hooks
	resources   resources
	stock       stock
	finalized   atomic.Pointer[site.Call]
}

// The exit codes of a job that [Main] ends. A panic has the code that Go gives it.
const (
	exitError = 1
	exitPanic = 2
)

// Main is mpi.Main. configure may change the settings of the environment.
func Main(configure func(*setup.Config), fn func(world *Comm) error) {
	e, err := open(configure)
	if err != nil {
		if e.job == nil {
			fmt.Fprintln(os.Stderr, err)
			os.Exit(exitError)
		}
		e.Abort(exitError, err.Error())
	}
	if err = e.run(fn); err == nil {
		call := e.world.Enter("Finalize")
		err = call.Exit(e.finish(&call))
	}
	if err == nil {
		err = e.close(true)
	}
	if err != nil {
		e.Abort(exitError, err.Error())
	}
}

// run calls fn, and aborts the job if it does not return.
func (e *Env) run(fn func(world *Comm) error) error {
	returned := false
	defer func() {
		if v := recover(); v != nil {
			e.Abort(exitPanic, fmt.Sprintf("panic: %v\n\n%s", v, debug.Stack()))
		} else if !returned {
			e.Abort(exitError, "the function given to mpi.Main called runtime.Goexit")
		}
	}()
	err := fn(e.world)
	returned = true
	return err
}

// Init is mpi.Init, with configure as for [Main].
func Init(configure func(*setup.Config)) (*Env, error) {
	e, err := open(configure)
	if err != nil {
		return nil, err
	}
	return e, nil
}

// open starts a rank. Beside an error, the result holds the job if that was reached.
func open(configure func(*setup.Config)) (*Env, error) {
	e := new(Env)
	cfg, err := setup.FromEnvironment()
	if err != nil {
		return e, err
	}
	configure(cfg)
	err = e.join(cfg)
	if ended, ok := errors.AsType[*launch.EndedError](err); ok {
		err = watch.Ended(ended.Notice)
	}
	return e, err
}

func (e *Env) join(cfg *setup.Config) (err error) {
	ctx := context.Background()
	if cfg.Timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, cfg.Timeout)
		defer cancel()
	}
	if e.job = cfg.Job; e.job == nil {
		if e.job, err = launch.Join(ctx); err != nil {
			return err
		}
	}
	if e.collectives, err = coll.Propose(e.job, cfg.Collectives); err != nil {
		return err
	}
	if cfg.Hooks != nil {
		cfg.Trace = trace.Config{}
	}
	tracing, err := trace.Propose(e.job, cfg.Trace)
	if err != nil {
		return err
	}
	plan, err := connect.Agree(ctx, connect.Config{
		Job:        e.job,
		Strict:     cfg.Strict,
		Components: cfg.Components,
		Transports: cfg.Transports,
		Warn:       func(text string) { fmt.Fprintln(os.Stderr, "mpi: warning:", text) },
	})
	if err != nil {
		return err
	}
	options := engine.Config{Job: e.job, Strict: cfg.Strict, Foreign: plan.Foreign}
	if cfg.Hooks != nil {
		options.Choose = cfg.Hooks.Choose
	}
	e.engine = engine.New(options)
	links, err := plan.Open(ctx, e.engine.Wake)
	if err != nil {
		return err
	}
	e.engine.Serve(links)
	if err := e.collectives.Start(e.engine); err != nil {
		return errors.Join(err, e.engine.Close(false))
	}
	if e.recorder, err = tracing.Start(e.engine); err != nil {
		return errors.Join(err, e.engine.Close(false))
	} else if e.recorder != nil {
		cfg.Hooks, cfg.Watch.Record = e.recorder.Hooks(), e.recorder.Note
	}
	e.hooks = cfg.Hooks
	e.world = e.newComm(0, e.job.Rank(), nil)
	e.watcher, e.election = watch.Start(e.engine, cfg.Watch), abort.Join(e.engine)
	return nil
}

// World returns the communicator of all ranks.
func (e *Env) World() *Comm {
	if e == nil {
		return nil
	}
	return e.world
}

// Job returns the rank's job.
func (e *Env) Job() *launch.Job { return e.job }

// Engine returns the rank's engine.
func (e *Env) Engine() *engine.Engine { return e.engine }

// Usable returns an error once the rank has called Finalize.
func (e *Env) Usable() error {
	if call := e.finalized.Load(); call != nil {
		return fmt.Errorf("%w: this rank called Finalize at %v", errs.ErrClosed, call.Site)
	}
	return nil
}

// Abort ends the job, and with it the process or, inside a test, the goroutine.
func (e *Env) Abort(code int, reason string) {
	e.recorder.Close()
	e.election.Claim(code)
	e.job.Abort(code, reason)
	if e.job.Launcher() == launch.Goroutines {
		runtime.Goexit()
	}
	os.Exit(code)
}
