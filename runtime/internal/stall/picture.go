package stall

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/mpivet/mpivet/internal/ranks"
	"github.com/mpivet/mpivet/runtime/internal/goroutines"
)

// Limits that keep the picture of a large job short.
const (
	maxGroups  = 24
	maxDetails = 6
	maxSummary = 4
)

// A Picture shows who waits for whom.
type Picture struct {
	size   int
	states []State
	// entered holds the ranks that wait for a collective on each communicator.
	entered map[Comm]map[int]bool
	origins map[Comm]Call
	aged    bool
}

// Draw returns the picture of a job of the given size. States may be missing, and in any order.
func Draw(size int, states []State) *Picture {
	p := &Picture{size: size, entered: map[Comm]map[int]bool{}, origins: map[Comm]Call{}}
	p.states = slices.SortedFunc(slices.Values(states), func(a, b State) int { return a.Rank - b.Rank })
	for _, s := range slices.Backward(p.states) {
		maps.Copy(p.origins, s.Origins)
		for op := range s.ops() {
			if op.Kind != Collective {
				continue
			}
			if p.entered[op.Comm] == nil {
				p.entered[op.Comm] = map[int]bool{}
			}
			p.entered[op.Comm][s.Rank] = true
		}
	}
	return p
}

// WithAges makes the picture say how long each wait has lasted.
func (p *Picture) WithAges() *Picture {
	p.aged = true
	return p
}

// FormatAge returns a duration with no more digits than a reader wants.
func FormatAge(d time.Duration) string {
	if d >= time.Second {
		return d.Truncate(time.Second).String()
	}
	return d.Truncate(time.Millisecond).String()
}

func (p *Picture) soFar(age time.Duration) string {
	if !p.aged || age == 0 {
		return ""
	}
	return " (" + FormatAge(age) + " so far)"
}

// String returns the picture as indented lines, to go under a headline.
func (p *Picture) String() string {
	var entries []string
	for call, waiters := range p.calls().all() {
		entries = append(entries, p.entry(call, waiters))
	}
	entries = slices.Concat(shorten(entries, maxGroups), shorten(p.outside(), maxGroups), p.silent(),
		shorten(p.failures(), maxDetails), shorten(p.nearMisses(), maxDetails))
	return "  " + strings.Join(entries, "\n  ") + "\n"
}

// Summary returns the calls of the picture on one line.
func (p *Picture) Summary() string {
	var parts []string
	for call, waiters := range p.calls().all() {
		parts = append(parts, fmt.Sprintf("%s: %v", formatWaiters(waiters), call.Call))
	}
	var mains groups[string, int]
	for _, s := range p.states {
		if !s.InCall() && s.Others.Main != "" {
			mains.add(s.Others.Main, s.Rank)
		}
	}
	for main, who := range mains.all() {
		parts = append(parts, ranks.Format(who)+": "+main)
	}
	return strings.Join(shorten(parts, maxSummary), "; ")
}

// A waiter is a wait and its rank.
type waiter struct {
	rank int
	Wait
}

func formatWaiters(waiters []waiter) string {
	return ranks.Format(distinct(waiters, func(w waiter) int { return w.rank }))
}

// A callKey is what like waits have in common.
type callKey struct {
	Call
	cancellable, polled bool
}

func (p *Picture) calls() *groups[callKey, waiter] {
	calls := new(groups[callKey, waiter])
	for _, s := range p.states {
		// Goroutines block in any order, but the picture should not vary.
		for _, w := range slices.SortedStableFunc(slices.Values(s.Waits), func(a, b Wait) int {
			return cmp.Or(cmp.Compare(a.Site, b.Site), cmp.Compare(a.Name, b.Name))
		}) {
			calls.add(callKey{w.Call, w.Cancellable, w.Polled}, waiter{s.Rank, w})
		}
	}
	return calls
}

// entry describes the ranks that wait in one call.
func (p *Picture) entry(call callKey, waiters []waiter) string {
	who := formatWaiters(waiters)
	head := fmt.Sprintf("%s: %v", who, call.Call)
	if call.cancellable {
		head += " (until its context ends)"
	}
	if call.polled {
		head += " in a loop"
	}
	age := p.soFar(slices.MaxFunc(waiters, func(a, b waiter) int { return cmp.Compare(a.Age, b.Age) }).Age)
	details := p.details(waiters)
	if len(details) == 1 && details[0].who == who && details[0].call == call.Call {
		return head + ", waiting for " + details[0].what + age
	}
	var lines []string
	for _, d := range details {
		line := fmt.Sprintf("%s %s for %s", d.who, verb(d.who), d.what)
		if d.call != call.Call {
			line = fmt.Sprintf("%v: %s", d.call, line)
		}
		lines = append(lines, line)
	}
	return strings.Join(append([]string{head + age}, shorten(lines, maxDetails)...), "\n      ")
}

func verb(who string) string {
	if strings.HasPrefix(who, "ranks ") {
		return "wait"
	}
	return "waits"
}

// outside describes what the ranks' goroutines do outside MPI calls.
func (p *Picture) outside() []string {
	var mains, others, actors groups[string, State]
	for _, s := range p.states {
		c := s.Others
		switch {
		case len(s.Waits) == 0 && cmp.Or(c.Main, c.Active) == "":
			mains.add("not in a blocking MPI call", s)
		case len(s.Waits) == 0:
			c.Main = cmp.Or(c.Main, c.Active)
			mains.add("not in a blocking MPI call ("+c.Main+")", s)
		case c.MainState == goroutines.Blocked:
			mains.add("the main goroutine waits too ("+c.Main+")", s)
		case !s.InCall() && c.Active == c.Main:
			continue // the polling loop itself
		default:
			c.Main = ""
		}
		if c.MainState == goroutines.Blocked && len(c.Locked) > 0 {
			others.add("other goroutines wait ("+strings.Join(c.Locked, "; ")+")", s)
		}
		if c.Active != "" && c.Active != c.Main {
			actors.add("something may yet act ("+c.Active+")", s)
		}
	}
	var lines []string
	for i, group := range []groups[string, State]{mains, others, actors} {
		for what, states := range group.all() {
			if i == 0 {
				what += p.soFar(slices.MaxFunc(states, func(a, b State) int { return cmp.Compare(a.MainAge, b.MainAge) }).MainAge)
			}
			lines = append(lines, ranks.Format(distinct(states, func(s State) int { return s.Rank }))+": "+what)
		}
	}
	return lines
}

// failures describes the requests that have failed unseen, which is often why a peer waits.
func (p *Picture) failures() []string {
	var failed groups[Failure, int]
	for _, s := range p.states {
		for _, f := range s.Failed {
			failed.add(f, s.Rank)
		}
	}
	var lines []string
	for f, who := range failed.all() {
		lines = append(lines, fmt.Sprintf("%s: %v has failed, as its Wait will say: %s",
			ranks.Format(who), f.Call, strings.ReplaceAll(f.Error, "\n", "\n  ")))
	}
	return lines
}

// silent names the ranks whose states are missing.
func (p *Picture) silent() []string {
	missing := slices.DeleteFunc(p.everyone(), func(rank int) bool { return p.state(rank) != nil })
	if len(missing) == 0 {
		return nil
	}
	return []string{ranks.Format(missing) + ": no answer (stopped, overloaded or finished)"}
}

func (p *Picture) everyone() []int {
	all := make([]int, p.size)
	for rank := range all {
		all[rank] = rank
	}
	return all
}

// state returns a rank's state, or nil if it is missing.
func (p *Picture) state(rank int) *State {
	i, ok := slices.BinarySearchFunc(p.states, rank, func(s State, rank int) int { return s.Rank - rank })
	if !ok {
		return nil
	}
	return &p.states[i]
}

// shorten returns at most limit lines, of which the last counts those left out.
func shorten(lines []string, limit int) []string {
	if len(lines) <= limit {
		return lines
	}
	return append(lines[:limit-1:limit-1], fmt.Sprintf("and %d more", len(lines)-limit+1))
}
