// Package watch keeps a job from hanging in silence. Each rank runs one [Watcher], a goroutine
// that passes the launcher's news of failures to the engine and takes part in deadlock detection.
//
// # Detection
//
// Only rank 0 has a timer. When its own traffic has paused, it sends a wave of control messages
// down a tree of all ranks, which sums each rank's [Pulse] on the way back. The counts only grow.
// So if two waves in a row find the same sums, with as many frames received as sent, there was a
// moment between them when nothing was in transit, and nothing has been sent since (Mattern's
// four-counter method). That is a standstill.
//
// Every few seconds, and sooner in a standstill, a wave is also a survey: each rank says what it
// waits for, and package goroutines says whether anything but a message can wake it. If nothing
// can on any rank, the standstill is a deadlock. Such a rank stays as it is, so the ranks need
// not be surveyed at one instant. Two surveys in a row must agree, which covers a goroutine that
// enters a call between a survey's look at the engine and its look at the goroutines.
//
// Without that proof the job goes on, and waits that have lasted long are shown in a note.
//
// A deadlock ends in two more waves. The first tells every rank the error and the second
// raises it, so that no rank mistakes another's reaction for the cause.
package watch

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/mpivet/mpivet/runtime/internal/engine"
	"github.com/mpivet/mpivet/runtime/internal/errs"
	"github.com/mpivet/mpivet/runtime/internal/goroutines"
	"github.com/mpivet/mpivet/runtime/internal/launch"
	"github.com/mpivet/mpivet/runtime/internal/stall"
)

// A Pulse counts the activity of one rank, or of several.
type Pulse struct {
	Sent, Received uint64 // frames other than control messages
	Waits          int    // goroutines in blocking calls
	Waiting        int    // ranks that have such a goroutine
	Busy           int    // ranks that have something left to send, or are polling
}

func (w *Watcher) pulse() Pulse {
	counts, parked := w.engine.Counts()
	p := Pulse{Sent: counts.Sent, Received: counts.Received, Waits: parked, Waiting: min(parked, 1)}
	if counts.Busy {
		p.Busy = 1
	}
	return p
}

func (p *Pulse) add(q Pulse) {
	p.Sent += q.Sent
	p.Received += q.Received
	p.Waits += q.Waits
	p.Waiting += q.Waiting
	p.Busy += q.Busy
}

// A Watcher watches over one rank. Its goroutine owns the last group of fields.
type Watcher struct {
	Config
	job    *launch.Job
	engine *engine.Engine
	inbox  inbox
	stop   func()
	done   chan struct{}
	main   goroutines.ID // the goroutine that started the rank
	names

	wave       wave
	over       bool             // the job has failed
	doom       error            // the deadlock that this rank has been told of
	lastChance <-chan time.Time // when that ends the process
	detector   detector         // rank 0 only
	silence    time.Duration    // rank 0 only: how long the last wave that it looked into had been away
	inspection inspection       // rank 0 only
}

// doomGrace is how long a program that has been told of a deadlock has to finalize or exit.
// One that ignores the error must not hang after all.
const doomGrace = 10 * time.Second

// Start starts watching over a rank that has joined its job.
func Start(e *engine.Engine, config Config) *Watcher {
	stopped := make(chan struct{})
	w := &Watcher{
		Config: config, job: e.Job(), engine: e,
		inbox:    inbox{ready: make(chan struct{}, 1)},
		stop:     sync.OnceFunc(func() { close(stopped) }),
		done:     make(chan struct{}),
		main:     goroutines.Self(),
		detector: detector{Config: config, size: e.Job().Size()},
	}
	e.OnControl(engine.Watching, w.inbox.put)
	go w.run(stopped)
	return w
}

// Stop ends the watch. Call it once all ranks are known to have reached Finalize, or the job has failed.
func (w *Watcher) Stop() {
	w.stop()
	<-w.done
}

func (w *Watcher) run(stopped <-chan struct{}) {
	defer close(w.done)
	var ticks <-chan time.Time
	if w.job.Rank() == 0 && w.Mode != Off {
		ticks = time.Tick(w.tick())
	}
	for {
		select {
		case <-stopped:
			return
		case <-ticks:
			w.probe()
		case <-w.inspection.deadline:
			w.showInspection()
		case <-w.lastChance:
			w.job.Abort(1, w.doom.Error())
			os.Exit(1)
		case notice := <-w.job.Notices():
			w.heed(notice)
		case <-w.inbox.ready:
			for _, m := range w.inbox.take() {
				w.handle(m)
			}
		}
	}
}

// minSilence is the least time after which a rank that does not answer is more than slow.
const minSilence = 9 * time.Second

// probe starts the next wave, if one is due.
func (w *Watcher) probe() {
	switch now := time.Now(); {
	case w.over:
	case w.wave.pending == 0:
		if kind := w.detector.next(now, w.pulse()); kind != 0 {
			w.spread(message{Kind: kind})
		}
	case !w.job.InProcess() && now.Sub(w.wave.began) > max(idleDelays*w.Delay, minSilence, renoteFactor*w.silence):
		w.silence = now.Sub(w.wave.began)
		w.inspectAll()
	}
}

// conclude acts on a wave that has come back to rank 0.
func (w *Watcher) conclude(k kind, answer message) {
	switch {
	case k == announce:
		w.spread(message{Kind: raise})
		return
	case w.over:
		return
	case k != takePulse:
		w.addSharedCensus(answer.States, k == takeProof)
	}
	r := w.detector.conclude(time.Now(), k, answer)
	if r == nil {
		return
	}
	w.show(r)
	if r.fatal {
		w.over = true
		w.spread(message{Kind: announce, Error: r.picture.Summary()})
		// With no call to return the error, the program has no use for a last chance.
		if w.lastChance != nil && !slices.ContainsFunc(answer.States, stall.State.InCall) {
			w.lastChance = time.After(0)
		}
	}
}

func (w *Watcher) show(r *report) {
	w.Report(r.text, r.fatal)
	if w.Record != nil {
		name, _, _ := strings.Cut(strings.TrimPrefix(r.text, "mpi: "), "\n")
		name, _, _ = strings.Cut(name, ":")
		w.Record(name, r.text, r.picture.Graph())
	}
}

func (w *Watcher) heed(notice launch.Notice) {
	if notice.Kind == launch.ShowState {
		w.inspection.wanted = true
		w.answerInspection()
		return
	}
	w.over = true
	w.engine.Fail(Ended(notice))
}

// Ended returns the error for a notice of the job's end.
func Ended(notice launch.Notice) error {
	kind := errs.ErrAborted
	if notice.Kind == launch.RankLost {
		kind = errs.ErrPeerLost
	}
	return fmt.Errorf("%w: %v", kind, &launch.EndedError{Notice: notice})
}
