// Package stall describes ranks that wait, judges whether they can ever go on,
// and draws the picture of who waits for whom. It only computes: package watch
// gathers the states and acts on the verdict.
package stall

import (
	"iter"
	"slices"

	"github.com/mpivet/mpivet/runtime/internal/goroutines"
)

// A State is what one rank is doing. All ranks in it are ranks of the world.
type State struct {
	Rank     int
	Waits    []Wait    // one for each goroutine in a blocking call
	Unwanted []Message // arrived, but matched by no receive
	Failed   []Failure // requests whose errors no Wait has returned yet
	Others   goroutines.Census
	Origins  map[Comm]Call // the calls that made the communicators
}

// Comms yields the communicator of each operation and message in s.
func (s State) Comms() iter.Seq[Comm] {
	return func(yield func(Comm) bool) {
		for op := range s.ops() {
			if !yield(op.Comm) {
				return
			}
		}
		for _, m := range s.Unwanted {
			if !yield(m.Comm) {
				return
			}
		}
	}
}

// A Failure is a request that has failed.
type Failure struct {
	Call
	Error string
}

// A Wait is a blocking call in progress.
type Wait struct {
	Call
	Cancellable bool // a context can end it
	Ops         []Op // what it still waits for
}

// A Call is a call of the user's.
type Call struct {
	Name string // such as `Recv` or `BarrierTag("step")`
	Site string // such as "main.go:31"
}

func (c Call) String() string {
	if c.Site == "" {
		return c.Name
	}
	return c.Name + " at " + c.Site
}

// An Op is an operation that has not completed.
type Op struct {
	Call    // the one that started it
	Kind    Kind
	Comm    Comm
	Peer    int   // of a send or receive; may be Any
	Tag     int   // of a send or receive; may be Any
	Members []int // of a collective's communicator, unless that has all ranks
	// Field is set, as "Halo.Face", if a generated wrapper chose the communicator and the tag.
	// For a Keyed field the tag is the user's key.
	Field string
	Keyed bool
}

// A Kind is a kind of operation. A probe counts as a receive.
type Kind int

// The kinds of operation.
const (
	Receive Kind = iota
	Send
	Collective
)

// Any stands for any source or any tag.
const Any = -1

// A Comm tells a communicator from the others that share a rank with it.
type Comm uint64

// World is the communicator that a job starts with.
const World Comm = 0

// A Message is the envelope of a point-to-point message.
type Message struct {
	Comm   Comm
	Source int
	Tag    int
	Site   string // where it was sent
}

// A Verdict says what may still end a standstill: a time in which no message is in transit.
type Verdict int

const (
	// Working means that some rank is in no blocking call and is getting on with something else.
	Working Verdict = iota
	// Blocked means that all ranks wait, but a context or a goroutine may yet end a wait.
	Blocked
	// Outside means that only a timer could end a wait, but some rank is in no blocking call
	// and waits on a channel. That is also how a slow rank that uses time.After looks.
	Outside
	// Deadlocked means that every rank waits in a blocking call or for a lock,
	// and that only a timer could end a wait.
	Deadlocked
)

// Judge gives the verdict on the states of all ranks at a standstill.
func Judge(states []State) Verdict {
	if !slices.ContainsFunc(states, State.inCall) {
		return Working
	}
	verdict := Deadlocked
	for _, s := range states {
		verdict = min(verdict, s.verdict())
	}
	return verdict
}

func (s State) verdict() Verdict {
	switch {
	case !s.inCall() && (s.Others.Active != "" || s.Others == goroutines.Census{}):
		return Working
	case s.Others.Active != "" || s.cancellable():
		return Blocked
	case !s.inCall() && s.Others.OnChannel != "":
		return Outside
	}
	return Deadlocked
}

func (s State) inCall() bool { return len(s.Waits) > 0 }

func (s State) cancellable() bool {
	return slices.ContainsFunc(s.Waits, func(w Wait) bool { return w.Cancellable })
}
