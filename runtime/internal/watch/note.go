package watch

import (
	"fmt"
	"slices"
	"time"

	"github.com/mpivet/mpivet/internal/ranks"
	"github.com/mpivet/mpivet/runtime/internal/goroutines"
	"github.com/mpivet/mpivet/runtime/internal/stall"
)

// The first and last words of a note.
const (
	stillWaiting = "mpi: still waiting"
	goesOn       = "  (The job goes on, since the wait may yet end.)\n"
)

const (
	// A wait is noted after one delay if all ranks wait and nothing moves, after idleDelays
	// if no rank is at work, and otherwise after workDelays.
	idleDelays, workDelays = 3, 20
	// A wait at a line that has been noted is noted again once it lasts this many times as long.
	renoteFactor = 8
	// busyRate is the number of frames a second from which a rank counts as at work.
	busyRate = 1000
)

// notes is what the detector remembers in order to tell of long waits.
type notes struct {
	observed time.Time
	history  []history // by rank
	// work goes up for each survey that finds a rank at work, and down for each other. One
	// survey may catch a polling loop in the program's code, or a computation in a poll.
	work  int
	noted map[string]time.Duration // the age at which a wait was last noted, by its place
}

// A history is what surveys have seen of one rank.
type history struct {
	frames uint64
	main   string // where its main goroutine is blocked, while the rank is not at work
	since  time.Time
}

func (n *notes) working() bool { return n.work > 0 }

// observe takes in a survey, and sets its states' MainAge.
func (n *notes) observe(now time.Time, states []stall.State) {
	if n.history == nil {
		n.history, n.noted = make([]history, len(states)), map[string]time.Duration{}
	}
	vote := -1
	for i := range states {
		s, h := &states[i], &n.history[i]
		atWork := s.Others.Computing || float64(s.Frames-h.frames) > busyRate*now.Sub(n.observed).Seconds()
		if h.frames = s.Frames; atWork {
			vote = 1
		}
		switch {
		case atWork || s.Others.MainState != goroutines.Blocked:
			h.main = ""
		case h.main != s.Others.Main:
			h.main, h.since = s.Others.Main, now
		default:
			s.MainAge = now.Sub(h.since)
		}
	}
	n.observed, n.work = now, min(max(n.work+vote, -1), 2)
}

// patience returns how long a wait may last before it is noted.
func (d *detector) patience(now time.Time, states []stall.State) time.Duration {
	occupied := func(s stall.State) bool {
		polls := len(s.Waits) > 0 && !d.working()
		return !s.InCall() && !polls && s.Others.MainState != goroutines.Timed && s.MainAge == 0
	}
	inMPI := func(s stall.State) bool { return len(s.Waits) > 0 }
	switch {
	case d.quiet() && now.Sub(d.since) >= d.Delay && slices.ContainsFunc(states, inMPI) && !slices.ContainsFunc(states, occupied):
		return d.Delay
	case d.working():
		return workDelays * d.Delay
	}
	return idleDelays * d.Delay
}

// A wait is a call, or a main goroutine that is blocked outside MPI.
type wait struct {
	rank          int
	place         string
	age, patience time.Duration
}

func (d *detector) waits(now time.Time, states []stall.State) (list []wait) {
	patience := d.patience(now, states)
	for _, s := range states {
		for _, w := range s.Waits {
			list = append(list, wait{s.Rank, w.String(), w.Age, patience})
		}
		switch {
		case len(s.Waits) > 0:
		case s.Stuck(): // for good, whatever the others do
			list = append(list, wait{s.Rank, s.Others.Main, s.MainAge, d.Delay})
		default:
			list = append(list, wait{s.Rank, s.Others.Main, s.MainAge, patience})
		}
	}
	return list
}

// note returns the picture, if some wait has lasted long and has not been noted lately.
func (d *detector) note(now time.Time, states []stall.State) *report {
	waits := d.waits(now, states)
	if !slices.ContainsFunc(waits, func(w wait) bool { return w.age >= max(w.patience, renoteFactor*d.noted[w.place]) }) {
		return nil
	}
	// The note shows the other waits too, so all that are long, or nearly so, count as noted.
	// Otherwise ranks that began to wait at different times would take turns for ever.
	var who []int
	var longest time.Duration
	for _, w := range waits {
		if w.age >= w.patience/2 {
			who, longest = append(who, w.rank), max(longest, w.age)
			d.noted[w.place] = max(d.noted[w.place], w.age)
		}
	}
	slices.Sort(who)
	picture := stall.Draw(d.size, states).WithAges()
	return &report{picture: picture, text: fmt.Sprintf("%s: %s, for %s\n%v%s",
		stillWaiting, ranks.Format(slices.Compact(who)), stall.FormatAge(longest), picture, goesOn)}
}
