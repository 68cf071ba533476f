package coll

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/mpivet/mpivet/runtime/internal/buffer"
	"github.com/mpivet/mpivet/runtime/internal/errs"
)

// A Link carries one call's messages between the ranks of a group, apart from
// all other traffic and in order.
type Link interface {
	// Exchange sends out to dest with a tag while it receives source's next
	// message into in, and returns that message's length and tag. A negative
	// dest or source leaves that half out. If a message with a tag of LastTags
	// or more arrives from either peer, Exchange gives up and returns it.
	Exchange(out []byte, dest, tag int, in []byte, source int) (n, inTag int, err error)
	// Notify sends an empty message without waiting for anything.
	Notify(dest, tag int)
	// Context returns the context that ends Exchange.
	Context() context.Context
	// Site returns where the user made the call, as file:line.
	Site() string
}

// The tags of messages.
const (
	tagData     int = iota
	tagDisagree     // in a handshake: some of the ranks heard from so far differ
	tagCanceled     // the sender has left for good
	tagDeadline     // the same, because a deadline passed

	// LastTags is the lowest tag of the messages after which a rank sends no more.
	LastTags = tagCanceled
)

// A Group is one rank's state for the collectives of one communicator. It runs
// one call at a time.
type Group struct {
	all        team
	hosts      *topology // nil if it makes no difference
	algorithms Algorithms
	seed       uint64

	steps        []step
	ordered      bool // the steps combine ranks in rank order
	mine, theirs []byte

	link    Link
	work    *workspace
	offsets []int

	failure error // ends the current call
	broken  error // refuses later calls
}

// A Place is where a group runs. All its ranks must describe the same one.
type Place struct {
	// Host returns the host of a rank of the group. It is nil for a single host.
	Host func(rank int) int
	// Crowded says that ranks outnumber cores.
	Crowded bool
}

// NewGroup returns the state of one rank of size.
func NewGroup(rank, size int, place Place, algorithms Algorithms) *Group {
	g := &Group{algorithms: algorithms, seed: uint64(algorithms.excluded) + 1}
	g.all = team{g: g, me: rank, size: size}
	g.hosts = newTopology(g, place.Host)
	g.plan(algorithms.choose(barriers, situation{g: g, crowded: place.Crowded}))
	return g
}

// Run runs a call that Bind has accepted. All ranks return the same kind of
// error, if the fault lay in what any of them passed.
func (g *Group) Run(c *Call, link Link) error {
	if g.broken != nil {
		return g.broken
	}
	g.link = link
	if err := link.Context().Err(); err != nil {
		g.fail(err)
	}
	err := g.run(c)
	if g.work != nil {
		g.work.release()
	}
	g.link, g.work = nil, nil
	if g.failure != nil {
		return g.failure
	}
	return err
}

// Broken reports whether a call was interrupted, so that no more can run.
func (g *Group) Broken() bool { return g.broken != nil }

func (g *Group) exchange(out []byte, dest, tag int, in []byte, source int) (n, inTag int) {
	if g.failure != nil {
		return 0, 0
	}
	n, inTag, err := g.link.Exchange(out, dest, tag, in, source)
	switch {
	case err != nil:
		g.fail(err)
	case inTag == tagCanceled:
		g.fail(fmt.Errorf("another rank's collective was interrupted: %w", context.Canceled))
	case inTag == tagDeadline:
		g.fail(fmt.Errorf("another rank's collective was interrupted: %w", context.DeadlineExceeded))
	}
	return n, inTag
}

// fail ends the current call and all later ones.
func (g *Group) fail(err error) {
	g.failure, g.broken = err, err
	tag := tagCanceled
	if errors.Is(err, context.DeadlineExceeded) {
		tag = tagDeadline
	} else if !errors.Is(err, context.Canceled) {
		return // the job is over, and every rank hears of it
	}
	// Later calls do not wrap err, which would invite retries that cannot work.
	g.broken = fmt.Errorf("%w: the ranks are out of step since the collective at %s ended early (%v); "+
		"run collectives that may be interrupted on a Dup", errs.ErrMismatch, g.link.Site(), err)
	for d := 1; d < g.all.size; d++ {
		g.link.Notify(g.all.after(d), tag)
	}
}

// A workspace is memory that lasts for one call. It is pooled, so that calls do
// not allocate and idle communicators hold nothing.
type workspace struct {
	buffers [][]byte
	used    int
}

var workspaces = sync.Pool{New: func() any { return new(workspace) }}

// scratch returns n bytes that are the caller's until the call ends.
func (g *Group) scratch(n int) []byte {
	if g.work == nil {
		g.work = workspaces.Get().(*workspace)
	}
	w := g.work
	if w.used == len(w.buffers) {
		w.buffers = append(w.buffers, nil)
	}
	b := &w.buffers[w.used]
	w.used++
	if len(*b) < n {
		*b = buffer.Aligned(n)
	}
	return (*b)[:n]
}

func (w *workspace) release() {
	w.used = 0
	workspaces.Put(w)
}
