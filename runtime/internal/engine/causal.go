package engine

import (
	"slices"

	"github.com/mpivet/mpivet/runtime/internal/runs"
	"github.com/mpivet/mpivet/runtime/internal/vclock"
)

// This file keeps a vector clock, so that strict mode can tell whether two accesses to a window race.
// It starts with the rank's first window, or with the first clock that a peer sends, since any rank
// may pass order on. The clock goes ahead of each message as a post of its own, and the
// receiver learns it only when the receive is reported, however early the message came.

// clockChannel carries the clocks.
const clockChannel = channel(Window)<<classShift | MaxContext

// A Witness is told the rank's clock just before that changes. It runs with the engine locked.
type Witness interface{ Witness(now vclock.Clock) }

type causality struct {
	now       vclock.Clock
	heard     []vclock.Clock          // the last from each peer
	stamps    map[uint64]vclock.Clock // of the messages that are not yet received, by their arrival
	posted    vclock.Clock            // what has come with the runs of exchanges
	witnesses []Witness
}

func (e *Engine) clocks() *causality {
	if e.causal == nil {
		size := len(e.peers)
		e.causal = &causality{now: make(vclock.Clock, size), heard: make([]vclock.Clock, size), stamps: map[uint64]vclock.Clock{}}
		e.causal.now[e.job.Rank()] = 1
	}
	return e.causal
}

// Now returns the rank's clock.
func (l *Locked) Now() vclock.Clock { return (*Engine)(l).clocks().now }

// Publish returns the rank's clock for others to learn, and begins a moment that they will not know of.
func (l *Locked) Publish() vclock.Clock {
	c := (*Engine)(l).clocks()
	past, next := c.now, slices.Clone(c.now)
	next[l.job.Rank()]++
	c.set(next)
	return past
}

// Learn makes what a clock knows of precede all that this rank does from now on.
func (l *Locked) Learn(other vclock.Clock) {
	if c := (*Engine)(l).clocks(); !c.now.Covers(other) {
		c.set(c.now.Join(other))
	}
}

func (c *causality) set(next vclock.Clock) {
	for _, w := range c.witnesses {
		w.Witness(c.now)
	}
	c.now = next
}

// AddWitness has w told of the clock's changes, until RemoveWitness.
func (l *Locked) AddWitness(w Witness) {
	c := (*Engine)(l).clocks()
	c.witnesses = append(c.witnesses, w)
}

// RemoveWitness undoes AddWitness.
func (l *Locked) RemoveWitness(w Witness) {
	c := (*Engine)(l).clocks()
	c.witnesses = slices.DeleteFunc(c.witnesses, func(other Witness) bool { return other == w })
}

// sendClock comes before a frame that orders what follows it at a peer.
func (e *Engine) sendClock(rank int) {
	if e.causal != nil {
		(*Locked)(e).postClock(rank)
	}
}

func (l *Locked) postClock(rank int) {
	if rank != l.job.Rank() {
		l.Post(rank, Heading{Class: Window, Context: MaxContext}, runs.Bytes(l.Publish()))
	}
}

// hearClock takes a piece of a peer's clock, and reports whether it was valid.
func (e *Engine) hearClock(rank int, offset uint64, data []byte) bool {
	heard := &e.clocks().heard[rank]
	if offset == 0 {
		*heard = make(vclock.Clock, len(e.peers))
	}
	room := runs.Bytes(*heard)
	return offset <= uint64(len(room)) && copy(room[offset:], data) == len(data)
}

// stampArrival gives the message that has just arrived its sender's clock.
func (e *Engine) stampArrival(rank int) {
	if c := e.causal; c != nil && c.heard[rank] != nil {
		c.stamps[e.arrivals] = c.heard[rank]
	}
}

// stampPost is stampArrival for a post.
func (e *Engine) stampPost(rank int, class Class) {
	if c := e.causal; c != nil && class != Window {
		c.posted = c.posted.Join(c.heard[rank])
	}
}

// learnFromOp learns what an operation that is being reported has shown to be past.
func (e *Engine) learnFromOp(op *Op) {
	c, l := e.causal, (*Locked)(e)
	switch {
	case op.Err != nil:
	case op.Kind == Send && op.Sync:
		l.Learn(c.heard[op.Peer])
	case op.Kind == Await && op.Class != Window:
		l.Learn(c.posted)
	case op.Kind == Probe || op.Kind == Take:
		l.Learn(c.stamps[op.arrival])
	case op.Kind == Recv:
		l.Learn(c.stamps[op.arrival])
		delete(c.stamps, op.arrival)
	}
}
