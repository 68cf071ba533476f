package mpi

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
	"runtime/debug"
	"sync/atomic"

	"github.com/mpivet/mpivet/runtime/internal/coll"
	"github.com/mpivet/mpivet/runtime/internal/engine"
	"github.com/mpivet/mpivet/runtime/internal/launch"
	"github.com/mpivet/mpivet/runtime/internal/setup"
	"github.com/mpivet/mpivet/runtime/internal/watch"
	"github.com/mpivet/mpivet/runtime/transport"
	_ "github.com/mpivet/mpivet/runtime/transport/shm" // registers itself
	_ "github.com/mpivet/mpivet/runtime/transport/tcp" // registers itself
)

// An Env is one rank's membership of a job, from [Init] to [Env.Finalize].
type Env struct {
	job         *launch.Job
	engine      *engine.Engine
	watcher     *watch.Watcher
	collectives *coll.Runtime
	world       *Comm
	requests    atomic.Pointer[requestBlock]
	finalized   atomic.Pointer[engine.Call]
}

// The exit codes of a job that [Main] ends. A panic has the code that Go gives it.
const (
	exitError = 1
	exitPanic = 2
)

// Main joins the job, runs fn and finalizes. If any of that fails, or fn panics, it shows why
// and aborts the whole job. Started without a launcher, a program is a job of one rank.
func Main(fn func(world *Comm) error, opts ...Option) {
	e, err := open(opts)
	if err != nil {
		if e.job == nil {
			fmt.Fprintln(os.Stderr, err)
			os.Exit(exitError)
		}
		e.abort(exitError, err.Error())
	}
	call := e.world.call("Finalize")
	if err = e.run(fn); err == nil {
		err = e.world.fail(call, e.finish(call))
	}
	if err == nil {
		err = e.close(true)
	}
	if err != nil {
		e.letRankZeroReport(err)
		e.abort(exitError, err.Error())
	}
}

// run calls fn, and aborts the job if it does not return.
func (e *Env) run(fn func(world *Comm) error) error {
	returned := false
	defer func() {
		if v := recover(); v != nil {
			e.abort(exitPanic, fmt.Sprintf("panic: %v\n\n%s", v, debug.Stack()))
		} else if !returned {
			e.abort(exitError, "the function given to mpi.Main called runtime.Goexit")
		}
	}()
	err := fn(e.world)
	returned = true
	return err
}

// Init joins the job that started the process, and waits for its other ranks. The caller must
// call [Env.Finalize]: a rank that ends without it fails the whole job.
func Init(opts ...Option) (*Env, error) {
	e, err := open(opts)
	if err != nil {
		return nil, err
	}
	return e, nil
}

// open starts a rank. Beside an error, the result holds the job if that was reached.
func open(opts []Option) (*Env, error) {
	e := new(Env)
	cfg, err := setup.FromEnvironment()
	if err != nil {
		return e, err
	}
	for _, opt := range opts {
		opt(cfg)
	}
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
	e.engine, err = engine.Open(ctx, engine.Config{
		Job:        e.job,
		Strict:     cfg.Strict,
		Components: transport.Components(),
		Transports: cfg.Transports,
		Warn:       func(text string) { fmt.Fprintln(os.Stderr, "mpi: warning:", text) },
	})
	if err != nil {
		return err
	}
	if err := e.collectives.Start(e.engine); err != nil {
		return errors.Join(err, e.engine.Close(false))
	}
	e.world = e.newComm(0, e.job.Rank(), nil)
	e.watcher = watch.Start(e.engine, cfg.Watch)
	return nil
}

// World returns the communicator of all ranks.
func (e *Env) World() *Comm {
	if e == nil {
		return nil
	}
	return e.world
}

func (e *Env) usable() error {
	if call := e.finalized.Load(); call != nil {
		return fmt.Errorf("%w: this rank called Finalize at %v", ErrClosed, call.Site)
	}
	return nil
}

// abort ends the job, and with it the process or, inside a test, the goroutine.
func (e *Env) abort(code int, reason string) {
	e.job.Abort(code, reason)
	if e.job.Launcher() == launch.Goroutines {
		runtime.Goexit()
	}
	os.Exit(code)
}
