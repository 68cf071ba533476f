package model

import (
	"slices"

	"github.com/mpivet/mpivet/analyzers/internal/interp"
)

// unstick judges a job in which no thread can move, and reports whether it goes on.
// A stuck message may be the effect of a skipped collective, so the job goes on
// with messages that complete at once.
func (j *Job) unstick() bool {
	if j.Replay.Aborted {
		return false
	}
	for _, k := range j.Ranks {
		if q := k.BlockedOn(); q != nil && q.Entry == nil {
			for _, o := range j.observers {
				o.Stuck(q)
			}
			j.unsettled, j.hungInMessage = true, true
			j.Replay.Loosen("an earlier message is never matched")
			return true
		}
	}
	j.findMismatch()
	return false
}

// Blocker returns a thread of the rank that waits for another rank, with the
// request that it needs. It prefers a send or a receive, and the rank's first thread.
func (k *Rank) Blocker() (t *interp.Thread, q *Request) {
	for _, other := range k.Proc.Threads {
		if !other.Live() || other.Waiting == nil || k.Proc.Finished {
			continue
		}
		reqs, _ := other.Waiting.Subject.([]*Request)
		for _, req := range reqs {
			if !req.ready() && (q == nil || q.Entry != nil && req.Entry == nil) {
				t, q = other, req
			}
		}
	}
	return t, q
}

func (k *Rank) BlockedOn() *Request {
	_, q := k.Blocker()
	return q
}

// Awaited returns a member that q waits for, one that is itself blocked if there is a choice.
func (q *Request) Awaited() *Member {
	if q.Exchange != nil {
		return q.laggard()
	}
	if q.Entry == nil && !q.FromAny() {
		return q.Comm.Members[q.Peer.N]
	}
	found := q.Comm.Member
	for i, m := range q.Comm.Members {
		if m == q.Comm.Member || q.Entry != nil && q.Entry.round.entries[i] != nil {
			continue
		}
		if found == q.Comm.Member || found.Owner.BlockedOn() == nil && m.Owner.BlockedOn() != nil {
			found = m
		}
	}
	return found
}

func isMessage(q *Request) bool { return q.Entry == nil }

// isInMessage reports whether the rank's first thread is in a call that sends or receives.
func (k *Rank) isInMessage() bool {
	w := k.Proc.Threads[0].Waiting
	if w == nil {
		return false
	}
	reqs, _ := w.Subject.([]*Request)
	return slices.ContainsFunc(reqs, isMessage)
}
