package model

import (
	"slices"

	"github.com/mpivet/mpivet/analyzers/internal/interp"
	"github.com/mpivet/mpivet/analyzers/internal/plan"
	"github.com/mpivet/mpivet/analyzers/internal/value"
)

// Sends normally wait for their receives, which shows most deadlocks. But a wildcard can take
// a message that is there early only because it was buffered, and leave a named receive without.

// eager is the key of the choice by which sends are buffered, and wildcards take the latest sender.
const eager = primaryComm + 1

// IsEager reports whether the job buffers its sends.
func (j *Job) IsEager() bool { return j.Replay.Choices[eager] != 0 }

// noteReceive offers that choice once a rank has received one tag from both a wildcard and a named rank.
func (t Thread) noteReceive(q *Request) {
	if q.Tag.Kind != value.KindInt || !t.Whole {
		return
	}
	way := receiveWay{q.Comm.Member, lane{q.Call.Field, q.Tag.N}, q.FromAny()}
	t.ways[way] = true
	if way.fromAny = !way.fromAny; t.ways[way] && t.Size > 2 {
		t.Offer(plan.Option{Key: eager, Choice: 1, Site: eager, Parts: true})
	}
}

type receiveWay struct {
	by *Member
	lane
	fromAny bool
}

// latestSender makes a blocking wildcard wait until all else has happened, and returns the index of
// the first message from the sender that came last, or -1.
func (t Thread) latestSender(q *Request) int {
	if !q.Call.Nonblocking {
		t.Await(&interp.Wait{Ready: func() bool { return false }, Patient: true})
	}
	sends := q.Comm.sends
	for _, last := range slices.Backward(sends) {
		if t.findMatch(q, []*Request{last}) == 0 {
			return slices.IndexFunc(sends, func(s *Request) bool { return s.Comm.Member == last.Comm.Member && t.findMatch(q, []*Request{s}) == 0 })
		}
	}
	return -1
}
