package watch

import (
	"fmt"
	"slices"
	"time"

	"github.com/mpivet/mpivet/internal/settings"
	"github.com/mpivet/mpivet/runtime/internal/errs"
	"github.com/mpivet/mpivet/runtime/internal/stall"
)

// A detector decides which waves rank 0 sends, and what follows from their answers.
// It reads no clock and sends nothing.
type detector struct {
	Config
	size       int
	own        Pulse     // rank 0's, at the last tick
	surveyed   time.Time // when the last survey began
	nextSurvey time.Time
	standstill
	notes
}

// A standstill is a run of waves that have found the same sums.
type standstill struct {
	sums  Pulse
	since time.Time
	seen  bool   // by a survey
	stuck string // the picture, if the last survey found all ranks stuck
	shown bool   // as a deadlock
}

func (s *standstill) quiet() bool { return s.sums.Busy == 0 && s.sums.Sent == s.sums.Received }

// A report is a picture that is to be shown.
type report struct {
	text    string
	picture *stall.Picture
	fatal   bool
}

// next returns the kind of wave to send now, or 0 for none.
func (d *detector) next(now time.Time, own Pulse) kind {
	moved := own != d.own
	if d.own = own; moved {
		d.standstill = standstill{}
	}
	if d.nextSurvey.IsZero() {
		d.nextSurvey = now.Add(d.deadlockDelay() / 3)
	}
	age := now.Sub(d.since)
	switch {
	case d.stuck != "" && !d.shown && age >= d.deadlockDelay():
		d.surveyed = now
		return takeProof
	case !now.Before(d.nextSurvey), !d.seen && d.quiet() && d.sums.Waiting == d.size && age >= d.deadlockDelay()/2:
		d.surveyed = now
		return takeSurvey
	case moved:
		return 0
	}
	return takePulse
}

// conclude takes in a wave's answer, and returns what is to be shown, if anything.
func (d *detector) conclude(now time.Time, k kind, answer message) *report {
	if answer.Pulse != d.sums || d.since.IsZero() {
		d.standstill = standstill{sums: answer.Pulse, since: now}
	}
	if k == takePulse {
		return nil
	}
	states := answer.States
	slices.SortFunc(states, func(a, b stall.State) int { return a.Rank - b.Rank })
	d.observe(now, states)
	d.seen, d.nextSurvey = true, now.Add(d.pause(now.Sub(d.surveyed)))

	before := d.stuck
	d.stuck = ""
	if !d.quiet() || slices.ContainsFunc(states, func(s stall.State) bool { return !s.Stuck() }) {
		return d.note(now, states)
	}
	picture := stall.Draw(d.size, states)
	if d.stuck = picture.String(); k != takeProof || d.stuck != before {
		return nil
	}
	d.shown = true
	r := &report{fmt.Sprintf("%v: %s\n%s", errs.ErrDeadlock, d.headline(), d.stuck), picture, d.Mode == Abort}
	if !r.fatal {
		r.text += fmt.Sprintf("  (The job goes on: %s=%s.)\n", settings.Deadlock.Name, d.Mode)
	}
	return r
}

// pause returns the time until the next survey. Each stops every
// process for a moment, which must cost a job at work little.
func (d *detector) pause(cost time.Duration) time.Duration {
	const idleShare = 200
	pause := min(max(idleShare*cost, d.deadlockDelay()/3), 2*d.Delay/3)
	if d.working() {
		return 3 * pause
	}
	return pause
}

func (d *detector) headline() string {
	if d.size > 1 {
		return fmt.Sprintf("all %d ranks are blocked and no message is in transit", d.size)
	}
	return "the only rank is blocked and no message is in transit"
}
