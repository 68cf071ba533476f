// Package connect is the part of start-up in which ranks compare their settings and open transports.
package connect

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/mpivet/mpivet/internal/settings"
	"github.com/mpivet/mpivet/runtime/internal/errs"
	"github.com/mpivet/mpivet/runtime/internal/launch"
	"github.com/mpivet/mpivet/runtime/transport"
)

// Config is what a rank connects with.
type Config struct {
	Job    *launch.Job
	Strict bool
	// Components are the transports that exist, by falling priority, and Transports picks among them.
	Components []transport.Component
	Transports string
	// Warn shows a warning. Only rank 0 calls it.
	Warn func(string)
}

// A Link is an open transport.
type Link struct {
	transport.Component
	Transport transport.Transport
}

// A Plan is the transports that all ranks have agreed to try.
type Plan struct {
	Config
	// Foreign says that this rank runs another binary than rank 0.
	Foreign    bool
	components []transport.Component
}

// allowed returns the components that the user's setting and the job allow.
func allowed(cfg Config) ([]transport.Component, error) {
	var names []string
	for _, c := range cfg.Components {
		names = append(names, c.Name)
	}
	lacksNative := strings.Contains(cfg.Transports, "native") && !slices.Contains(names, "native")
	names, err := settings.Transport.Select(cfg.Transports, names)
	if err != nil && lacksNative {
		err = fmt.Errorf(`%w; for native, add import _ "github.com/mpivet/mpivet/runtime/native" to the program`, err)
	}
	if err != nil {
		return nil, fmt.Errorf("%w: %w", errs.ErrArgument, err)
	}
	list, _ := settings.ParseList(cfg.Transports)
	named := len(list.Names) > 0 && !list.Exclude
	return slices.DeleteFunc(slices.Clone(cfg.Components), func(c transport.Component) bool {
		return !slices.Contains(names, c.Name) || c.OptIn && !named || c.Suits != nil && !c.Suits(cfg.Job)
	}), nil
}

// Open opens the transports, which answer Arm with wake. All ranks of the job
// call it, and end up with the same ones.
func (p *Plan) Open(ctx context.Context, wake func()) ([]Link, error) {
	links, err := p.open(ctx, wake)
	if err != nil {
		for _, link := range links {
			link.Transport.Close(true)
		}
		return nil, err
	}
	return links, nil
}

func (p *Plan) open(ctx context.Context, wake func()) (links []Link, _ error) {
	var skipped []string
	needLocal, needRemote := p.Job.Hosts() < p.Job.Size(), p.Job.Hosts() > 1
	for _, c := range p.components {
		if !needLocal && (!needRemote || c.OneHost) {
			continue
		}
		t, failure, err := p.openTransport(ctx, c, wake)
		if err != nil {
			return links, err
		}
		if failure != "" {
			skipped = append(skipped, fmt.Sprintf("the %s transport can't start on %s", c.Name, failure))
			continue
		}
		links = append(links, Link{c, t})
		needLocal, needRemote = false, needRemote && c.OneHost
	}
	switch {
	case (needLocal || needRemote) && len(skipped) > 0:
		return links, errors.New("mpi: no transport connects all ranks: " + strings.Join(skipped, "; "))
	case needLocal || needRemote:
		return links, fmt.Errorf("%w: %s=%s leaves no transport that connects all ranks of this job",
			errs.ErrArgument, settings.Transport.Name, p.Transports)
	}
	for _, warning := range skipped {
		if p.Job.Rank() == 0 {
			p.Warn(warning + "; going on without it")
		}
	}
	return links, nil
}

// openTransport returns c's transport, or the same failure on all ranks. An error is the job's.
func (p *Plan) openTransport(ctx context.Context, c transport.Component, wake func()) (t transport.Transport, failure string, err error) {
	t, openErr := c.Open(ctx, transport.Config{Job: p.Job, Wake: wake})
	failure, err = p.agree(ctx, c.Name+".open", openErr)
	if failure == "" && err == nil {
		failure, err = p.agree(ctx, c.Name+".connect", t.Connect(ctx))
	}
	if (failure != "" || err != nil) && openErr == nil {
		t.Close(true)
	}
	return t, failure, err
}

// agree tells all ranks of the lowest rank's error, as "rank 3: cause", or "" if there is none.
// Only rank 0 reads every rank's answer.
func (p *Plan) agree(ctx context.Context, key string, local error) (string, error) {
	var mine, verdict []byte
	if local != nil {
		mine = fmt.Appendf(nil, "rank %d: %v", p.Job.Rank(), local)
	}
	if err := p.Job.Put(key, mine); err != nil {
		return "", err
	}
	err := p.Job.Fence(ctx)
	if p.Job.Rank() == 0 {
		for rank := 0; rank < p.Job.Size() && len(verdict) == 0 && err == nil; rank++ {
			verdict, err = p.Job.Get(rank, key)
		}
		if err == nil {
			err = p.Job.Put(key+".all", verdict)
		}
	}
	if err == nil {
		err = p.Job.Fence(ctx)
	}
	if err == nil {
		verdict, err = p.Job.Get(0, key+".all")
	}
	return string(verdict), err
}
