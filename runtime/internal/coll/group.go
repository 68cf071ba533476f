package coll

import (
	"sync"

	"github.com/mpivet/mpivet/runtime/internal/buffer"
	"github.com/mpivet/mpivet/runtime/internal/engine"
)

// A Group is one rank's state for the collectives of one communicator. Its
// methods may be called from any goroutine.
type Group struct {
	link
	order
	blocking Call // reused by every blocking call

	all        team
	hosts      *topology // nil if it makes no difference
	algorithms Algorithms
	steps      []step
	ordered    bool // the steps combine ranks in rank order

	// The rest belongs to the goroutine that runs a call.
	ops       [2]engine.Op // a send and a receive
	parcels   [2]engine.Parcel
	current   *Call
	shake     shake
	workspace *workspace
	offsets   []int
	streak    streak
	priming   bool  // the call is only to send its first message
	failure   error // ends the call, and stays
}

// A place is where a group runs. All its ranks must describe the same one.
type place struct {
	host    func(rank int) int // nil for a single host
	crowded bool               // ranks outnumber cores
}

func newGroup(rank, size int, p place, algorithms Algorithms) *Group {
	g := &Group{algorithms: algorithms}
	g.all = team{g: g, me: rank, size: size}
	g.hosts = newTopology(g, p.host)
	g.plan(algorithms.choose(barriers, situation{g: g, crowded: p.crowded}))
	return g
}

// run runs a call. All ranks return the same kind of error, if the fault lay in
// what any of them passed.
func (g *Group) run(c *Call) error {
	if g.failure != nil {
		return g.refused()
	}
	g.current = c
	if c.ctx != nil && c.ctx.Err() != nil {
		g.fail(c.ctx.Err())
		return g.failure
	}
	var err error
	followed := false
	if g.streak.count >= streakMin {
		followed, err = g.followStreak(c)
	}
	if !followed {
		g.streak.before, g.streak.count = g.streak.count, 0
		err = g.dispatch(c)
	}
	if g.workspace != nil {
		g.releaseScratch()
	}
	if g.failure != nil {
		return g.failure
	}
	if err != nil {
		return err
	}
	return c.misfit
}

// A workspace is memory that lasts for one call. It is pooled, so that calls do
// not allocate and idle communicators hold nothing.
type workspace struct {
	buffers [][]byte
	used    int
}

var workspaces = sync.Pool{New: func() any { return new(workspace) }}

// scratch returns n bytes that are the caller's until releaseScratch.
func (g *Group) scratch(n int) []byte {
	if g.workspace == nil {
		g.workspace = workspaces.Get().(*workspace)
	}
	w := g.workspace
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

func (g *Group) releaseScratch() {
	if w := g.workspace; w != nil {
		w.used, g.workspace = 0, nil
		workspaces.Put(w)
	}
}
