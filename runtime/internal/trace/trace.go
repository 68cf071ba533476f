// Package trace records a rank's calls, for the job's profile and its trace.
//
// # Who waited for whom
//
// Each message carries the time at which it was sent, and the answer to a long or synchronous one
// the time at which its receive was posted. A call that began before such a time has waited that
// long for a late partner. For collectives, ranks note when they arrive, and every so many rounds
// send that to one of their number, which finds the last to arrive in each. That holds whatever
// the algorithm, and adds nothing to the collective's own traffic.
//
// # The trace
//
// Events are formatted as they happen into a buffer of bounded size. Ranks on rank 0's host append
// theirs to the file, under a lock, so that they need no help from a rank that has died. The others
// send theirs to rank 0. After each append the file is whole JSON. docs/profiling.md has the format.
package trace

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/mpivet/mpivet/internal/profile"
	"github.com/mpivet/mpivet/internal/settings"
	"github.com/mpivet/mpivet/runtime/internal/engine"
	"github.com/mpivet/mpivet/runtime/internal/errs"
	"github.com/mpivet/mpivet/runtime/internal/hooks"
	"github.com/mpivet/mpivet/runtime/internal/launch"
	"github.com/mpivet/mpivet/runtime/internal/site"
)

// A Config says what to record. Rank 0's holds for the job, since
// not every launcher passes the environment on to other hosts.
type Config struct {
	Profile bool   `json:",omitempty"`
	File    string `json:",omitempty"` // of the trace, if any
	// Show gets the profile and warnings. If it is nil, they go to standard error.
	Show func(text string) `json:"-"`
	// Clock stands in for time.Now at start-up, if it is set.
	Clock func() time.Time `json:"-"`
}

// FromEnvironment returns the settings that the user asks for.
func FromEnvironment() (Config, error) {
	on, err := settings.Profile.Get()
	return Config{Profile: on, File: settings.Trace.Text()}, err
}

// A Plan is what the job will record.
type Plan struct {
	Config
	Origin int64 // the moment from which times count, in Unix nanoseconds on rank 0's clock

	job  *launch.Job
	file *file // on rank 0
}

const planKey = "trace"

// Propose offers this rank's settings to the job, and on rank 0 creates the trace.
// It must precede start-up's first fence, which publishes them.
func Propose(job *launch.Job, c Config) (p *Plan, err error) {
	if c.Show == nil {
		c.Show = func(text string) { fmt.Fprint(os.Stderr, text) }
	}
	if p = (&Plan{Config: c, job: job}); job.Rank() != 0 {
		p.Profile, p.File = false, ""
		return p, nil
	}
	p.Origin = time.Now().UnixNano()
	if c.File != "" {
		if p.File, err = filepath.Abs(c.File); err == nil {
			p.file, err = create(p.File, c.Show)
		}
		if err != nil {
			return nil, fmt.Errorf("%w: the trace can't be written to %s=%s: %w", errs.ErrArgument, settings.Trace.Name, c.File, err)
		}
		if !p.file.begin(header(job)) {
			p.file, p.File = nil, ""
		}
	}
	value, _ := json.Marshal(p)
	return p, job.Put(planKey, value)
}

// Start adopts rank 0's plan, and returns nil if that is to record nothing.
func (p *Plan) Start(e *engine.Engine) (*Recorder, error) {
	if p.job.Rank() != 0 {
		value, err := p.job.Get(0, planKey)
		if err == nil {
			err = json.Unmarshal(value, p)
		}
		if err != nil {
			return nil, fmt.Errorf("reading rank 0's settings for tracing: %w", err)
		}
	}
	if !p.Profile && p.File == "" {
		return nil, nil
	}
	r := &Recorder{
		Plan: p, engine: e, rank: p.job.Rank(),
		entries: map[site.Site]*entry{}, groups: map[uint64]*group{},
		stopped: make(chan struct{}),
		mail:    mail{inbox: make(chan struct{}, 1), pongs: make(chan struct{}, 1), acks: make(chan bool, 1), news: make(chan struct{}, 1)},
	}
	r.clock.start(p.Origin, p.Clock)
	e.OnControl(engine.Tracing, r.put)
	go r.serve()
	r.align()
	if p.File != "" {
		r.log = r.openLog()
		go r.log.run()
	}
	r.began = r.clock.now()
	return r, nil
}

// A Recorder records one rank. Finish and Close do nothing on a nil one.
type Recorder struct {
	*Plan
	engine  *engine.Engine
	rank    int
	clock   clock
	log     *log // nil if there is no trace
	began   int64
	stopped chan struct{}
	stop    sync.Once

	// mu guards the calls in progress, the sums and the log's buffer.
	mu        sync.Mutex
	stopwatch stopwatch
	last      int64 // the latest time given out; none is given twice
	lanes     []lane
	entries   map[site.Site]*entry
	byID      []*entry
	groups    map[uint64]*group
	sums      profile.Profile

	mail
	tally
}

// Hooks returns the hooks through which r sees the rank's calls.
func (r *Recorder) Hooks() *hooks.Hooks {
	return &hooks.Hooks{
		Enter: r.enter, Exit: r.exit, Send: r.send, Receive: r.receive, Expect: r.expect, Partner: r.partner,
		Collective: r.collective, Complete: r.complete, Free: r.free, Access: r.access,
	}
}

// Finish ends the call of Finalize, once all ranks have made it. It returns when this rank's
// events are written, and on rank 0 when the profile is shown. Until then no rank may leave.
func (r *Recorder) Finish(finalize hooks.Span) {
	if r == nil {
		return
	}
	r.exit(finalize, site.Call{}, r.engine.Err())
	if r.log != nil {
		r.log.flush()
	}
	if r.Profile && r.engine.Err() == nil {
		r.sumUp()
	}
}

// Close writes what is left, calls in progress included, and ends the recording.
func (r *Recorder) Close() {
	if r == nil {
		return
	}
	r.stop.Do(func() {
		if r.log != nil {
			r.showOpenCalls(0)
			r.log.flush()
		}
		close(r.stopped)
		if r.file != nil {
			r.file.close()
		}
	})
}

// Note puts a report of the watchdog's into the trace, with a graph that can be turned into JSON.
func (r *Recorder) Note(name, text string, graph any) {
	if r.log == nil {
		return
	}
	r.mu.Lock()
	r.log.instant(name, r.tick(), map[string]any{"picture": text, "graph": graph})
	r.mu.Unlock()
	r.log.flush()
}

func (r *Recorder) warn(format string, args ...any) {
	r.Show("mpi: warning: " + fmt.Sprintf(format, args...) + "\n")
}
