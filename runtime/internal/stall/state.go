// Package stall describes ranks that wait, judges whether they can ever go on,
// and draws the picture of who waits for whom. It only computes: package watch
// gathers the states and acts on the verdict.
package stall

import (
	"iter"
	"slices"
	"time"

	"github.com/mpivet/mpivet/runtime/internal/goroutines"
)

// A State is what one rank is doing. All ranks in it are ranks of the world.
type State struct {
	Rank     int
	Frames   uint64        // sent and received so far
	Waits    []Wait        `json:",omitempty"` // one for each goroutine in a blocking call, and each polling loop
	Unwanted []Message     `json:",omitempty"` // arrived, but matched by no receive
	Failed   []Failure     `json:",omitempty"` // requests whose errors no Wait has returned yet
	Origins  map[Comm]Call `json:",omitempty"` // the calls that made the communicators
	Main     goroutines.ID // the goroutine that started the rank
	Others   goroutines.Census
	// MainAge is how long that goroutine has been seen blocked outside MPI. Rank 0 keeps count.
	MainAge time.Duration `json:"-"`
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

// A Wait is a blocking call in progress, or a call that polls in vain again and again.
type Wait struct {
	Call
	Age         time.Duration
	Polled      bool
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
	// An operation of the kind Other waits for Peers to do What, as in "unlock the window".
	// With no peers, What is the thing awaited, as in "the disk".
	Peers []int  `json:",omitempty"`
	What  string `json:",omitempty"`
	// Unaided says that it can end although no message comes and no goroutine of its rank acts,
	// as when another process writes to shared memory. No job is ended while it is awaited.
	Unaided bool `json:",omitempty"`
	// Background says that a goroutine of the runtime waits for it, on behalf of a request.
	Background bool `json:"-"`
}

// A Describer is the note of an operation that is no plain send or receive. Describe gets the
// operation as the engine sees it, and sets what it knows better. It runs with the engine locked.
// An operation that completes with no message and has no such note counts as Unaided.
type Describer interface{ Describe(op *Op) }

// A Kind is a kind of operation. A probe counts as a receive.
type Kind int

// The kinds of operation.
const (
	Receive Kind = iota
	Send
	Collective
	Other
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
	// These are as in an [Op].
	Field string `json:",omitempty"`
	Keyed bool   `json:",omitempty"`
}

// InCall reports whether a goroutine of the rank is in a blocking call.
func (s State) InCall() bool {
	return slices.ContainsFunc(s.Waits, func(w Wait) bool { return !w.Polled })
}

// Stuck reports whether nothing but a message can wake the rank.
func (s State) Stuck() bool {
	for op := range s.ops() {
		if op.Unaided {
			return false
		}
	}
	return s.Others.Active == "" && !slices.ContainsFunc(s.Waits, func(w Wait) bool { return w.Cancellable })
}
