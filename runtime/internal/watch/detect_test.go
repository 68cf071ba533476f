package watch

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/mpivet/mpivet/runtime/internal/goroutines"
	"github.com/mpivet/mpivet/runtime/internal/stall"
)

// A script says what a rank does at a time since the job's start.
type script func(t time.Duration) stall.State

type shown struct {
	at time.Duration
	*report
}

// play runs a detector against scripts on a clock of its own, until the job ends or the time is up.
func play(mode Mode, length time.Duration, ranks ...script) (reports []shown, surveys int) {
	d := detector{Config: Config{Mode: mode, Delay: 3 * time.Second}, size: len(ranks)}
	start := time.Unix(1, 0)
	for t := d.tick(); t <= length; t += d.tick() {
		var answer message
		var own Pulse
		for rank, script := range slices.Backward(ranks) {
			s := script(t)
			s.Rank, own = rank, Pulse{Sent: s.Frames, Received: s.Frames}
			if s.InCall() {
				own.Waits, own.Waiting = len(s.Waits), 1
			}
			answer.Pulse.add(own)
			answer.States = append(answer.States, s)
		}
		k := d.next(start.Add(t), own)
		if k == 0 {
			continue
		}
		if k != takePulse {
			surveys++
		}
		if r := d.conclude(start.Add(t), k, answer); r != nil {
			if reports = append(reports, shown{t, r}); r.fatal {
				break
			}
		}
	}
	return reports, surveys
}

func waitSince(t time.Duration, name string) stall.Wait {
	call := stall.Call{Name: name, Site: "main.go:20"}
	return stall.Wait{Call: call, Age: t, Ops: []stall.Op{{Call: call, Peer: 1, Tag: 7}}}
}

func receives(t time.Duration) stall.State {
	return stall.State{Waits: []stall.Wait{waitSince(t, "Recv")}}
}

func polls(t time.Duration) stall.State {
	w := waitSince(t, "Iprobe")
	w.Polled = true
	return stall.State{Waits: []stall.Wait{w}, Others: outside(goroutines.Busy, "sleep at main.go:21")(t).Others}
}

func outside(state goroutines.State, text string) script {
	c := goroutines.Census{Main: text, MainState: state, Computing: strings.HasPrefix(text, "running")}
	if state != goroutines.Blocked {
		c.Active = text
	}
	return func(time.Duration) stall.State { return stall.State{Others: c} }
}

var (
	locks    = outside(goroutines.Blocked, "sync.Mutex.Lock at main.go:9")
	sleeps   = outside(goroutines.Busy, "sleep at main.go:9")
	computes = outside(goroutines.Busy, "running at main.go:9")
	timed    = outside(goroutines.Timed, "waiting for a timer at main.go:9")
)

func (s script) with(change func(s *stall.State, t time.Duration)) script {
	return func(t time.Duration) stall.State {
		state := s(t)
		change(&state, t)
		return state
	}
}

func (s script) beside(active string) script {
	return s.with(func(s *stall.State, _ time.Duration) { s.Others.Active = active })
}

func (s script) beating(period time.Duration) script {
	return s.beside("sleep at main.go:50").with(func(s *stall.State, t time.Duration) { s.Frames = uint64(t / period) })
}

func (s script) then(at time.Duration, next script) script {
	return func(t time.Duration) stall.State {
		if t < at {
			return s(t)
		}
		return next(t - at)
	}
}

func TestVerdicts(t *testing.T) {
	const s = time.Second
	recv := script(receives)
	cancellable := recv.with(func(s *stall.State, _ time.Duration) { s.Waits[0].Cancellable = true })
	unaided := recv.with(func(s *stall.State, _ time.Duration) { s.Waits[0].Ops[0].Unaided = true })
	for name, test := range map[string]struct {
		ranks    []script
		fatal    bool
		from, to time.Duration // when the first report comes
		want     string
	}{
		"calls":               {[]script{recv, recv}, true, 3 * s, 4 * s, "ranks 0-1: Recv at main.go:20, waiting for rank 1 to send tag 7\n"},
		"locks":               {[]script{locks, locks}, true, 3 * s, 4 * s, "ranks 0-1: not in a blocking MPI call (sync.Mutex.Lock at main.go:9)\n"},
		"locks after work":    {[]script{computes.then(100*s, locks), computes.then(100*s, locks)}, true, 100 * s, 104 * s, "sync.Mutex.Lock"},
		"timer":               {[]script{recv, timed}, false, 3 * s, 5 * s, "rank 0: Recv at main.go:20, waiting for rank 1 to send tag 7 ("},
		"timer's function":    {[]script{recv, recv.beside("a timer will call f")}, false, 3 * s, 5 * s, "rank 1: something may yet act (a timer will call f)"},
		"context":             {[]script{recv, cancellable}, false, 3 * s, 5 * s, "until its context ends"},
		"shared memory":       {[]script{recv, unaided}, false, 3 * s, 5 * s, "still waiting: ranks 0-1, for "},
		"polling":             {[]script{polls, polls}, false, 3 * s, 5 * s, "ranks 0-1: Iprobe at main.go:20 in a loop, waiting for rank 1 to send tag 7 (3s so far)"},
		"heartbeat":           {[]script{recv.beating(s), recv.beating(s)}, false, 9 * s, 11 * s, "(9s so far)"},
		"fast heartbeat":      {[]script{recv.beating(s / 100), recv.beating(s / 100)}, false, 9 * s, 11 * s, "(9s so far)"},
		"locks and heartbeat": {[]script{locks.beating(s), locks.beating(s)}, false, 9 * s, 12 * s, "(sync.Mutex.Lock at main.go:9) (9s so far)"},
		"lock beside work":    {[]script{locks, computes}, false, 3 * s, 8 * s, "still waiting: rank 0,"},
		"sleeping rank":       {[]script{recv, sleeps}, false, 9 * s, 11 * s, "rank 1: not in a blocking MPI call (sleep at main.go:9)"},
		"computing rank":      {[]script{recv, computes}, false, 60 * s, 64 * s, "rank 1: not in a blocking MPI call (running at main.go:9)"},
		"listener in traffic": {[]script{recv.beating(s / 1e5), recv.beating(s / 1e5)}, false, 60 * s, 64 * s, "Recv"},
	} {
		reports, _ := play(Abort, time.Hour, test.ranks...)
		if len(reports) == 0 {
			t.Errorf("%s: silence", name)
			continue
		}
		if first := reports[0]; first.at < test.from || first.at > test.to || !strings.Contains(first.text, test.want) {
			t.Errorf("%s: after %v:\n%swant after %v to %v: %s", name, first.at, first.text, test.from, test.to, test.want)
		}
		if last := reports[len(reports)-1]; last.fatal != test.fatal || len(reports) > 4 || test.fatal != (len(reports) == 1) {
			t.Errorf("%s: %d reports in an hour, the last of them:\n%s", name, len(reports), last.text)
		}
	}
}

func TestJobsThatNobodyWaitsForAreLeftInPeace(t *testing.T) {
	for name, rank := range map[string]script{
		"computing": computes, "asleep": sleeps, "on a timer": timed,
		"awaiting its workers": locks.beside("running").with(func(s *stall.State, _ time.Duration) { s.Others.Computing = true }),
	} {
		reports, surveys := play(Abort, time.Hour, rank, rank)
		if len(reports) > 0 {
			t.Errorf("%s: got\n%s", name, reports[0].text)
		}
		if rank(0).Others.Computing && surveys > 1201 {
			t.Errorf("%s: %d surveys in an hour", name, surveys)
		}
	}
}

func TestOneSurveyProvesNothing(t *testing.T) {
	looks := 0
	flickers := script(receives).with(func(s *stall.State, _ time.Duration) {
		if looks++; looks%2 == 0 {
			s.Others.Active = "running"
		}
	})
	reports, _ := play(Abort, time.Hour, receives, flickers)
	if slices.ContainsFunc(reports, func(r shown) bool { return r.fatal }) {
		t.Error("the job was ended")
	}
}

func TestPrintModeShowsADeadlockOnce(t *testing.T) {
	reports, _ := play(Print, time.Hour, receives)
	if len(reports) != 1 || reports[0].fatal || !strings.HasPrefix(reports[0].text, "mpi: deadlock: the only rank") {
		t.Errorf("got %d reports: %+v", len(reports), reports)
	}
}

// Ranks seldom begin to wait at one instant. The first to be due again must not take the others' turn.
func TestLaterNotesNameTheRanksThatCameLate(t *testing.T) {
	recv := script(receives).beside("sleep at main.go:50")
	elsewhere := recv.with(func(s *stall.State, _ time.Duration) { s.Waits[0].Site = "main.go:30" })
	for _, other := range []script{recv, elsewhere} {
		for late := time.Second; late < time.Minute; late += 4 * time.Second {
			reports, _ := play(Abort, time.Hour, sleeps.then(late, other), recv)
			if last := reports[len(reports)-1]; len(reports) > 5 || !strings.Contains(last.text, "still waiting: ranks 0-1,") {
				t.Errorf("%v late: %d notes in an hour, the last of them:\n%s", late, len(reports), last.text)
			}
		}
	}
}
