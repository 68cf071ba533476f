package stall

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/mpivet/mpivet/internal/ranks"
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

// String returns the picture as indented lines, to go under a headline.
func (p *Picture) String() string {
	var entries []string
	for call, waiters := range p.calls().all() {
		entries = append(entries, p.entry(call, waiters))
	}
	entries = slices.Concat(shorten(entries, maxGroups), shorten(p.outside(), maxDetails), p.silent(),
		shorten(p.failures(), maxDetails), shorten(p.nearMisses(), maxDetails))
	return "  " + strings.Join(entries, "\n  ") + "\n"
}

// Summary returns the calls of the picture on one line.
func (p *Picture) Summary() string {
	var parts []string
	for call, waiters := range p.calls().all() {
		parts = append(parts, fmt.Sprintf("%s: %v", formatWaiters(waiters), call.Call))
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
	cancellable bool
}

func (p *Picture) calls() *groups[callKey, waiter] {
	calls := new(groups[callKey, waiter])
	for _, s := range p.states {
		// Goroutines block in any order, but the picture should not vary.
		for _, w := range slices.SortedStableFunc(slices.Values(s.Waits), func(a, b Wait) int {
			return cmp.Or(cmp.Compare(a.Site, b.Site), cmp.Compare(a.Name, b.Name))
		}) {
			calls.add(callKey{w.Call, w.Cancellable}, waiter{s.Rank, w})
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
	details := p.details(waiters)
	if len(details) == 1 && details[0].who == who && details[0].call == call.Call {
		return head + ", waiting for " + details[0].what
	}
	var lines []string
	for _, d := range details {
		line := fmt.Sprintf("%s %s for %s", d.who, verb(d.who), d.what)
		if d.call != call.Call {
			line = fmt.Sprintf("%v: %s", d.call, line)
		}
		lines = append(lines, line)
	}
	return strings.Join(append([]string{head}, shorten(lines, maxDetails)...), "\n      ")
}

func verb(who string) string {
	if strings.HasPrefix(who, "ranks ") {
		return "wait"
	}
	return "waits"
}

// outside describes the ranks that are in no blocking call, and goroutines that are active beside one.
func (p *Picture) outside() []string {
	var doing groups[string, int]
	for _, s := range p.states {
		switch other := cmp.Or(s.Others.Active, s.Others.OnChannel, s.Others.OnLock); {
		case !s.inCall() && other == "":
			doing.add("not in a blocking MPI call", s.Rank)
		case !s.inCall():
			doing.add("not in a blocking MPI call ("+other+")", s.Rank)
		case s.Others.Active != "":
			doing.add("another goroutine may yet act ("+other+")", s.Rank)
		}
	}
	var lines []string
	for what, who := range doing.all() {
		lines = append(lines, ranks.Format(who)+": "+what)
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
