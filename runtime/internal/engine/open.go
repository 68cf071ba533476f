package engine

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"

	"github.com/mpivet/mpivet/runtime/internal/component"
	"github.com/mpivet/mpivet/runtime/internal/errs"
	"github.com/mpivet/mpivet/runtime/internal/launch"
	"github.com/mpivet/mpivet/runtime/transport"
	"github.com/mpivet/mpivet/runtime/transport/inproc"
)

// TransportVar names the variable that picks transports.
const TransportVar = "MPIVET_TRANSPORT"

// Config is what an engine is opened with.
type Config struct {
	Job    *launch.Job
	Strict bool
	// Components are the transports that exist, by falling priority, and Transports is
	// the value of TransportVar.
	Components []transport.Component
	Transports string
	// Warn shows a warning. Only rank 0 calls it.
	Warn func(string)
}

// Open starts a rank's engine. All ranks of the job call it, and end up with the same transports.
func Open(ctx context.Context, cfg Config) (*Engine, error) {
	job := cfg.Job
	e := &Engine{
		job:       job,
		strict:    cfg.Strict,
		budget:    min(max(totalBudget/job.Size(), minBudget), maxBudget),
		wake:      make(chan struct{}, 1),
		failed:    make(chan struct{}),
		peers:     make([]*peer, job.Size()),
		transfers: map[uint64]*Op{},
		matcher:   matcher{announced: map[messageID]*Message{}, aside: map[*Message]struct{}{}},
		pacing: pacing{
			inProcess: job.InProcess(),
			oneThread: runtime.GOMAXPROCS(0) == 1,
			perCore:   (len(job.LocalRanks())-1)/runtime.NumCPU() + 1,
		},
	}
	e.routes = []*route{newRoute("self", true, inproc.Loopback(job.Rank(), e.kick))}
	e.routes[0].slow = true
	if err := e.openRoutes(ctx, cfg); err != nil {
		e.Close(true)
		return nil, err
	}
	go e.background()
	return e, nil
}

// allowed returns the components that the user's setting and the job allow.
func allowed(cfg Config) ([]transport.Component, error) {
	var names []string
	for _, c := range cfg.Components {
		names = append(names, c.Name)
	}
	lacksNative := strings.Contains(cfg.Transports, "native") && !slices.Contains(names, "native")
	names, err := component.Select(TransportVar, cfg.Transports, names)
	if err != nil && lacksNative {
		err = fmt.Errorf(`%w; for native, add import _ "github.com/mpivet/mpivet/runtime/native" to the program`, err)
	}
	setting := strings.TrimSpace(cfg.Transports)
	named := setting != "" && setting[0] != '^'
	return slices.DeleteFunc(slices.Clone(cfg.Components), func(c transport.Component) bool {
		return !slices.Contains(names, c.Name) || c.OptIn && !named || c.Suits != nil && !c.Suits(cfg.Job)
	}), err
}

func (e *Engine) openRoutes(ctx context.Context, cfg Config) error {
	components, err := allowed(cfg)
	if err != nil {
		return err
	}
	var skipped []string
	needLocal, needRemote := e.job.Hosts() < e.job.Size(), e.job.Hosts() > 1
	for _, c := range components {
		if !needLocal && (!needRemote || c.OneHost) {
			continue
		}
		t, failure, err := e.openTransport(ctx, c)
		if err != nil {
			return err
		}
		if failure != "" {
			skipped = append(skipped, fmt.Sprintf("the %s transport can't start on %s", c.Name, failure))
			continue
		}
		r := newRoute(c.Name, c.OneHost, t)
		r.slow = len(e.routes) > 1
		e.routes = append(e.routes, r)
		needLocal, needRemote = false, needRemote && c.OneHost
	}
	switch {
	case (needLocal || needRemote) && len(skipped) > 0:
		return errors.New("mpi: no transport connects all ranks: " + strings.Join(skipped, "; "))
	case needLocal || needRemote:
		return fmt.Errorf("%w: %s=%s leaves no transport that connects all ranks of this job",
			errs.ErrArgument, TransportVar, cfg.Transports)
	}
	for _, warning := range skipped {
		if e.job.Rank() == 0 {
			cfg.Warn(warning + "; going on without it")
		}
	}
	return nil
}

// openTransport returns c's transport, or the same failure on all ranks. An error is the job's.
func (e *Engine) openTransport(ctx context.Context, c transport.Component) (t transport.Transport, failure string, err error) {
	t, openErr := c.Open(ctx, transport.Config{Job: e.job, Wake: e.kick})
	failure, err = e.agree(ctx, c.Name+".open", openErr)
	if failure == "" && err == nil {
		failure, err = e.agree(ctx, c.Name+".connect", t.Connect(ctx))
	}
	if (failure != "" || err != nil) && openErr == nil {
		t.Close(true)
	}
	return t, failure, err
}

// agree tells all ranks of the lowest rank's error, as "rank 3: cause", or "" if there is none.
// Only rank 0 reads every rank's answer.
func (e *Engine) agree(ctx context.Context, key string, local error) (string, error) {
	var mine, verdict []byte
	if local != nil {
		mine = fmt.Appendf(nil, "rank %d: %v", e.job.Rank(), local)
	}
	if err := e.job.Put(key, mine); err != nil {
		return "", err
	}
	err := e.job.Fence(ctx)
	if e.job.Rank() == 0 {
		for rank := 0; rank < e.job.Size() && len(verdict) == 0 && err == nil; rank++ {
			verdict, err = e.job.Get(rank, key)
		}
		if err == nil {
			err = e.job.Put(key+".all", verdict)
		}
	}
	if err == nil {
		err = e.job.Fence(ctx)
	}
	if err == nil {
		verdict, err = e.job.Get(0, key+".all")
	}
	return string(verdict), err
}
