package watch

import (
	"fmt"
	"reflect"
	"slices"
	"time"

	"github.com/mpivet/mpivet/runtime/internal/errs"
	"github.com/mpivet/mpivet/runtime/internal/stall"
)

// A detector is what rank 0 remembers between waves.
type detector struct {
	own   Pulse           // rank 0's, at the last tick
	shown map[string]bool // the summaries of pictures already printed
	over  bool            // the job has failed
	standstill
}

// A standstill is a run of waves that have found the same sums.
type standstill struct {
	sums       Pulse
	since      time.Time
	stirred    time.Time     // the same, or when a survey last found a sign of life
	states     []stall.State // from the last survey
	surveyed   time.Time     // when that began
	nextSurvey time.Time
}

// probe starts the next wave, unless rank 0 is itself making progress.
func (w *Watcher) probe() {
	d := &w.detector
	if d.over || w.wave.pending > 0 {
		return
	}
	if own := w.pulse(); own != d.own {
		d.own, d.standstill = own, standstill{}
		return
	}
	if w.surveyDue() {
		d.surveyed = time.Now()
		w.spread(message{Kind: takeSurvey})
	} else {
		w.spread(message{Kind: takePulse})
	}
}

// surveyDue keeps surveys, which stop each process for a moment, from ranks that merely compute.
func (w *Watcher) surveyDue() bool {
	d := &w.detector
	if d.sums.Waiting == 0 || d.sums.Busy > 0 || d.sums.Sent != d.sums.Received || time.Now().Before(d.nextSurvey) {
		return false
	}
	// Leave time for two surveys before the first moment at which they could lead to a report.
	first := w.Delay
	if d.sums.Waiting == w.job.Size() {
		first = w.testDelay() // also gives a goroutine that works in bursts more chances to be seen
	}
	return time.Since(d.since) >= first-w.tick()
}

// conclude acts on a wave that has come back to rank 0.
func (w *Watcher) conclude(k kind, answer message) {
	d := &w.detector
	switch {
	case k == announce:
		w.spread(message{Kind: raise})
	case d.over:
	case answer.Pulse != d.sums:
		d.standstill = standstill{sums: answer.Pulse, since: time.Now(), stirred: time.Now()}
	case k == takeSurvey:
		w.judge(answer.States)
	}
}

func (w *Watcher) judge(states []stall.State) {
	d := &w.detector
	slices.SortFunc(states, func(a, b stall.State) int { return a.Rank - b.Rank })
	w.addSharedCensus(states)
	first, steady := d.states == nil, reflect.DeepEqual(states, d.states)
	d.states = states
	verdict, age := stall.Judge(states), time.Since(d.since)
	patience, fatal := w.patience(verdict, states)
	if !fatal || !first && !steady {
		d.stirred = time.Now()
	}
	switch {
	case fatal && steady && time.Since(d.stirred) >= patience:
		w.end(stall.Draw(w.job.Size(), states))
		return
	case first, fatal && verdict == stall.Deadlocked && (steady || age < w.Delay):
		return // look again at the next tick
	case verdict != stall.Working && age >= w.Delay:
		w.warn(verdict, stall.Draw(w.job.Size(), states))
	}
	// A long standstill with work going on beside it must cost that work little.
	const idleShare = 200
	pause := max(idleShare*time.Since(d.surveyed), w.Delay/3)
	d.nextSurvey = time.Now().Add(min(pause, age, time.Minute))
	if age < w.Delay {
		d.nextSurvey = d.since.Add(min(age+age/2, w.Delay))
	}
}

// patience returns how long a standstill must last to end the job, if it ever does.
func (w *Watcher) patience(verdict stall.Verdict, states []stall.State) (_ time.Duration, fatal bool) {
	switch {
	case w.Mode != Abort:
	case verdict == stall.Deadlocked && w.Test != nil && states[0].Others.OnChannel == "":
		return w.testDelay(), true
	case verdict == stall.Deadlocked:
		return w.Delay, true
	case verdict == stall.Outside && w.job.InProcess():
		// Here a rank's channel may lead to another rank, and not only to a timer.
		return 4 * w.Delay, true
	}
	return 0, false
}

// testDelay is the delay in a test where no goroutine waits on a channel, so that a timer is unlikely.
func (c Config) testDelay() time.Duration { return c.Delay / 3 }

func (w *Watcher) headline() string {
	if size := w.job.Size(); size > 1 {
		return fmt.Sprintf("all %d ranks are blocked and no message is in transit", size)
	}
	return "the only rank is blocked and no message is in transit"
}

func (w *Watcher) end(picture *stall.Picture) {
	w.detector.over = true
	w.Report(fmt.Sprintf("%v: %s\n%v  (A pending timer can't be seen. If one would have ended this wait, set %s=%s.)\n",
		errs.ErrDeadlock, w.headline(), picture, ModeVar, Print), true)
	w.spread(message{Kind: announce, Error: picture.Summary()})
}

// warn prints a picture once, however often the program comes back to it.
func (w *Watcher) warn(verdict stall.Verdict, picture *stall.Picture) {
	d, summary := &w.detector, picture.Summary()
	if d.shown[summary] {
		return
	}
	if d.shown == nil {
		d.shown = map[string]bool{}
	}
	d.shown[summary] = true
	kind, reason := "mpi: still waiting", "a context, a timer or another goroutine may end the wait"
	if verdict == stall.Deadlocked && w.Mode != Abort {
		kind, reason = errs.ErrDeadlock.Error(), fmt.Sprintf("%s=%s", ModeVar, w.Mode)
	}
	w.Report(fmt.Sprintf("%s: %s\n%v  (The job goes on: %s.)\n", kind, w.headline(), picture, reason), false)
}
