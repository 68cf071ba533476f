package goroutines

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"runtime"
	"runtime/metrics"
	"slices"
	"strings"
	"time"

	"github.com/mpivet/mpivet/runtime/internal/timers"
)

// A Census sums up what a rank's goroutines are doing outside blocking MPI calls.
// It describes a goroutine as in "sleep at main.go:31".
type Census struct {
	// Active describes something that may yet act. If it is empty, only a message can wake the rank.
	Active string `json:",omitempty"`
	// Main describes the goroutine that started the rank, and MainState classes it.
	Main      string `json:",omitempty"`
	MainState State  `json:",omitempty"`
	// Locked describes the most common waits of the other goroutines for locks, or failing those for channels.
	Locked []string `json:",omitempty"`
	// Computing says that the program's code is running, or that the main goroutine does I/O.
	Computing bool `json:",omitempty"`
}

// A State is a class of what a goroutine may be doing.
type State int

// The states.
const (
	Absent  State = iota // in a blocking MPI call, or ended
	Busy                 // running, asleep or doing I/O
	Timed                // waiting on a channel that a timer will serve
	Blocked              // waiting for another goroutine, or a signal
)

// A Request says how to take a census.
type Request struct {
	// Parked is the function under which a goroutine waits in a blocking MPI call.
	Parked string
	// Mains holds the main goroutine of each rank in the scope.
	Mains []ID
	// Thorough asks for a census on which the job may be ended.
	Thorough bool
}

const (
	// crowd is the number of goroutines above which a dump would slow those that are at work.
	crowd = 1000
	// A dump and the list of timers can't be had at one instant, so a goroutine that alternates
	// between work and a short timer may be missed by both. That has a chance of at most 1 in 4,
	// whatever its rhythm. A thorough census looks maxLooks times, or in a crowd at least minLooks.
	minLooks, maxLooks = 4, 24
)

// Count returns a census for each of the request's ranks. The caller is left out.
func (s *Scope) Count(r Request) []Census {
	n := runtime.NumGoroutine()
	if s == nil && n > crowd && othersRun() {
		return slices.Repeat([]Census{{Active: "running", Computing: true}}, len(r.Mains))
	}
	looks := 1
	if r.Thorough {
		looks = min(max(100*crowd/n, minLooks), maxLooks)
	}
	for ; ; looks-- {
		if list := s.look(r); looks == 1 || list[0].Active != "" {
			return list
		}
	}
}

// othersRun reports, without stopping the world, whether goroutines other than the caller keep running.
func othersRun() bool {
	counts := []metrics.Sample{{Name: "/sched/goroutines/running:goroutines"}, {Name: "/sched/goroutines/runnable:goroutines"}}
	for range 4 {
		if metrics.Read(counts); counts[0].Value.Uint64()+counts[1].Value.Uint64() <= 1 {
			return false
		}
		time.Sleep(time.Millisecond)
	}
	return true
}

// A tally is one look at the goroutines and the timers.
type tally struct {
	timed map[ID]bool
	mains map[ID]Census

	active, outsider string // a member that may act, and the same for others, which matter if a member is blocked
	blocked          map[string]int
	awaits, receives bool // some member is blocked; on a channel from which it may receive
	signals          bool // the process relays signals
	computing        bool
}

func (s *Scope) look(r Request) []Census {
	t := tally{timed: map[ID]bool{}, mains: map[ID]Census{}, blocked: map[string]int{}}
	for _, id := range r.Mains {
		t.mains[id] = Census{}
	}
	before := t.readTimers()
	all := All()
	timer := cmp.Or(t.readTimers(), before)
	family := s.family(all)
	for _, g := range all[1:] {
		switch starter := g.starter(); {
		case serves(starter):
			t.signals = t.signals || g.calls("os/signal.loop")
		case g.State == "chan receive" && g.calls(r.Parked):
		case family.relation(g.ID) == member:
			t.addMember(g)
		default:
			t.addOutsider(g, family.relation(g.ID))
		}
	}
	active, locked := cmp.Or(t.active, timer, t.unseen()), t.commonWaits()
	list := make([]Census, len(r.Mains))
	for i, id := range r.Mains {
		c := t.mains[id]
		c.Active, c.Locked, c.Computing = cmp.Or(c.Active, active), locked, t.computing
		list[i] = c
	}
	return list
}

// readTimers notes the goroutines that wait for timers, and describes a timer that may act by itself.
func (t *tally) readTimers() (description string) {
	pending, err := timers.Pending()
	if err != nil {
		return err.Error()
	}
	for _, timer := range pending {
		for _, id := range timer.Waiters {
			t.timed[ID(id)] = true
		}
		switch pkg := packageOf(timer.Func); {
		case timer.Func == "", pkg == "testing", serves(timer.Func):
		case pkg == "context":
			description = max(description, "a context has a deadline")
		default:
			description = max(description, "a timer will call "+strings.TrimSuffix(path.Base(timer.Func), "-fm"))
		}
	}
	return description
}

func (t *tally) addMember(g Goroutine) {
	state, text := Busy, g.String()
	if g.blocked() {
		if state = Blocked; t.timed[g.ID] {
			state, text = Timed, g.doing("waiting for a timer")
		}
		t.awaits, t.receives = true, t.receives || g.receives()
	}
	main := Census{Main: text, MainState: state}
	if state != Blocked {
		main.Active, t.active = text, max(t.active, text)
	}
	_, isMain := t.mains[g.ID]
	if isMain {
		t.mains[g.ID] = main
	} else if state == Blocked {
		t.blocked[text]++
	}
	t.computing = t.computing || g.computes() || isMain && (g.State == "IO wait" || g.State == "syscall") && !g.insideRuntime()
}

// addOutsider notes a goroutine of a test binary that is not the job's.
func (t *tally) addOutsider(g Goroutine, r relation) {
	switch {
	case r == bystander && g.computes(): // as a shared pool may, for a rank
		t.active = cmp.Or(t.active, g.String())
	case !g.blocked() && !g.insideRuntime():
		t.outsider = max(t.outsider, g.String())
	case r == bystander && t.timed[g.ID]: // a test's timer is likely to be a limit on this very job
		t.outsider = max(t.outsider, g.doing("waiting for a timer"))
	}
}

// unseen describes what may wake a member although none is active.
func (t *tally) unseen() string {
	switch {
	case t.awaits && t.outsider != "":
		return t.outsider + ", outside the job"
	case t.receives && t.signals:
		return "a signal may come, since the program called signal.Notify"
	case exported() != "":
		return "C may call the exported function " + exported()
	}
	return ""
}

func (t *tally) commonWaits() (list []string) {
	const shown = 4
	onChannel := func(text string) bool { return !strings.HasPrefix(text, "sync.") }
	texts := slices.SortedFunc(maps.Keys(t.blocked), func(a, b string) int { return cmp.Or(t.blocked[b]-t.blocked[a], cmp.Compare(a, b)) })
	if locks := slices.DeleteFunc(slices.Clone(texts), onChannel); len(locks) > 0 {
		texts = locks
	}
	for _, text := range texts[:min(len(texts), shown)] {
		if n := t.blocked[text]; n > 1 {
			text = fmt.Sprintf("%d times %s", n, text)
		}
		list = append(list, text)
	}
	return list
}
