// Package census finds sends and receives that can have no partner, whatever their peers are.
//
// Where peers come from data, replay does not pair messages. But it still sees their communicators,
// tags and types, and so it can tell when a program sends what it receives nowhere.
package census

import (
	"slices"

	"github.com/mpivet/mpivet/analyzers/internal/calls"
	"github.com/mpivet/mpivet/analyzers/internal/code"
	"github.com/mpivet/mpivet/analyzers/internal/ident"
	"github.com/mpivet/mpivet/analyzers/internal/model"
	"github.com/mpivet/mpivet/analyzers/internal/reach"
	"github.com/mpivet/mpivet/analyzers/internal/value"
)

// A Difference is a set of things in which a send and a receive do not fit.
type Difference uint8

const (
	Comm Difference = 1 << iota
	Tag
	Type
)

// A Pair is a send and a receive that have no partners, and that would fit but for one thing.
// If nothing comes that close, one of them is nil.
type Pair struct {
	Send, Recv *model.Request
	Difference
}

// A Census keeps count over the jobs of one entry.
type Census struct {
	seen      map[uint64]bool
	calls     []*model.Request // of the current job, one of each sort
	partnered map[uint64]bool  // the sorts that have had a partner in some job
	pairs     []Pair
	stuck     []*model.Request // that nothing in their job could have matched, whatever its data
	blocked   []*model.Request // in the current job
	last      *model.Job
}

// maxSorts bounds the calls of a job that are compared with each other.
const maxSorts = 256

// sortOf is the same for calls from one place with one tag.
func sortOf(q *model.Request) uint64 {
	return ident.Mix(q.At.Stack()+uint64(value.Bool(q.Sending).N), q.Tag.Hash())
}

// Start begins a job, and judges the last one.
func (c *Census) Start(j *model.Job) {
	c.judge()
	c.seen, c.calls, c.last = map[uint64]bool{}, nil, j
}

// Add counts a send, a receive or a probe.
func (c *Census) Add(q *model.Request) {
	if key := ident.Mix(sortOf(q), q.Comm.ID()); !c.seen[key] && c.last.Replay.Whole && len(c.calls) <= maxSorts {
		c.seen[key], c.calls = true, append(c.calls, q)
	}
}

// Block notes that a send or a receive has blocked its rank for good.
func (c *Census) Block(q *model.Request) {
	if c.last.Replay.IsMain && q.Exchange == nil && q.Literal {
		c.blocked = append(c.blocked, q)
	}
}

func (c *Census) judge() {
	if c.partnered == nil {
		c.partnered = map[uint64]bool{}
	}
	for _, send := range c.calls {
		for _, recv := range c.calls {
			if !send.Sending || recv.Sending {
				continue
			}
			switch d := difference(send, recv); {
			case d == 0:
				c.partnered[sortOf(send)], c.partnered[sortOf(recv)] = true, true
			case d&(d-1) == 0 && len(c.calls) <= maxSorts && isPlain(send) && isPlain(recv):
				c.pairs = append(c.pairs, Pair{send, recv, d})
			}
		}
	}
	for _, q := range c.blocked {
		// A tag that is computed might have fitted, had replay guessed otherwise.
		mightFit := func(other *model.Request) bool {
			return other.Sending != q.Sending && !other.Literal && (other.Comm.Group == q.Comm.Group || !other.Comm.IsKnown())
		}
		if slices.ContainsFunc(c.calls, mightFit) || len(c.calls) > maxSorts || c.last.Replay.Blind {
			c.partnered[sortOf(q)] = true
		}
	}
	c.stuck = slices.DeleteFunc(append(c.stuck, c.blocked...), func(q *model.Request) bool { return c.partnered[sortOf(q)] })
	c.calls, c.blocked = nil, nil
	c.pairs = slices.DeleteFunc(c.pairs, func(p Pair) bool { return c.partnered[sortOf(p.Send)] || c.partnered[sortOf(p.Recv)] })
}

// isPlain reports whether replay knows all of the call but its peer.
func isPlain(q *model.Request) bool {
	r := q.Comm.Owner.Replay
	return q.Peer.Kind != value.KindInt && !q.Tag.Is(value.Settings|value.Guessed) && q.Tag.Kind == value.KindInt && q.Tag.Why == nil &&
		!r.Blind && !r.Odd && !r.GaveUp && !r.Aborted || q.FromAny() && q.Tag.Kind == value.KindInt
}

// difference returns what is sure to keep the two apart.
func difference(send, recv *model.Request) (d Difference) {
	if send.Comm.Group != recv.Comm.Group && send.Comm.IsKnown() && recv.Comm.IsKnown() {
		d |= Comm
	}
	known := send.Tag.Kind == value.KindInt && recv.Tag.Kind == value.KindInt && recv.Tag.N != calls.AnyTag
	if known && send.Tag.N != recv.Tag.N || send.Call.Field != recv.Call.Field && !recv.Call.AnyField() {
		d |= Tag
	}
	if code.Disagree(send.Send.Buffer, recv.Recv.Buffer) && !send.Send.Length.IsZero() {
		d |= Type
	}
	return d
}

// End ends an entry, and returns its first pair if replay has reached all code that might hold a partner.
// It returns none beside other faults, since those keep runs from getting as far.
func (c *Census) End() (first Pair, found bool) {
	if c.judge(); len(c.stuck) > 0 && c.stuck[0].Sending {
		c.pairs = append(c.pairs, Pair{Send: c.stuck[0]})
	} else if len(c.stuck) > 0 {
		c.pairs = append(c.pairs, Pair{Recv: c.stuck[0]})
	}
	if found = len(c.pairs) > 0 && c.last.Ledger.Len() == 0 && !hasUnreachedMessages(c.last); found {
		first = c.pairs[0]
	}
	*c = Census{}
	return first, found
}

func hasUnreachedMessages(j *model.Job) bool {
	for fn, block := range j.Replay.Uncovered {
		if kinds := j.Reaches(fn, fn.Blocks[block:block+1]); kinds&reach.Messages != 0 && kinds != reach.AnyKind {
			return true
		}
	}
	return false
}
