//go:build (linux || darwin) && (amd64 || arm64)

package native

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/mpivet/mpivet/internal/catalog"
	"github.com/mpivet/mpivet/runtime/transport"
)

func init() {
	transport.Register(transport.Component{
		Name:     catalog.Native.Name,
		Priority: catalog.Native.Priority,
		Summary:  catalog.Native.Summary,
		OptIn:    true,
		Open:     open,
	})
}

// A jobEndpoint is an endpoint on the library of this process's job.
type jobEndpoint struct {
	*endpoint
	lib       *libmpi
	lifelines *lifelines // nil in a job on one host
}

func open(ctx context.Context, cfg transport.Config) (_ transport.Transport, err error) {
	if process.job == nil || cfg.Job.InProcess() {
		return nil, errNotItsLauncher
	}
	if err := process.load(cfg.Job.Launcher()); err != nil {
		return nil, err
	}
	e := &jobEndpoint{endpoint: newEndpoint(process.lib, cfg), lib: process.lib}
	if cfg.Job.Hosts() > 1 {
		if e.lifelines, err = openLifelines(ctx, cfg.Job, e.lose); err != nil {
			return nil, err
		}
		e.met = e.lifelines.hold
	}
	return e, nil
}

func (e *jobEndpoint) Connect(ctx context.Context) error {
	if err := process.join(ctx); err != nil {
		return err
	}
	process.drain = e.drain
	if e.lifelines != nil {
		if err := e.lifelines.connect(ctx); err != nil {
			return err
		}
	}
	return e.endpoint.Connect(ctx)
}

// drain ends the traffic. Until every rank has sent its last frame, this
// one takes and drops frames, since the library may hold a send until then.
func (e *jobEndpoint) drain() error {
	e.stopWatching()
	if err := e.drainUntil(func() bool { return len(e.busy) == 0 }); err != nil {
		return err
	}
	barrier := new(request)
	e.lib.ibarrier(e.lib.own, barrier)
	if err := e.drainUntil(func() bool { return e.lib.test(*barrier) }); err != nil {
		return err
	}
	if e.lifelines != nil {
		e.lifelines.close()
	}
	if e.receive != nil {
		e.lib.cancel(&e.receive.request)
		for !e.lib.test(e.receive.request) {
		}
	}
	return nil
}

// lossPatience is how long a rank goes on draining after a lifeline has ended.
// Most often the peer has only been the first to pass the barrier.
const lossPatience = time.Minute

// drainUntil has no deadline, since a rank may be stopped for any time.
func (e *jobEndpoint) drainUntil(done func() bool) error {
	for start, intact := time.Now(), time.Now(); ; {
		e.mu.Lock()
		lost := e.lost
		e.mu.Unlock()
		if lost == nil {
			intact = time.Now()
		}
		switch {
		case e.abandoned:
			return errors.New("libmpi can't be finalized in the middle of a message")
		case done():
			return nil
		case time.Since(intact) > lossPatience:
			return fmt.Errorf("libmpi can't be finalized without rank %d: %w", lost[0].rank, lost[0].cause)
		case !e.poll(discard{}):
			time.Sleep(nap(start))
		}
	}
}
