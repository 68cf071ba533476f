package model

import (
	"cmp"
	"slices"

	"github.com/mpivet/mpivet/analyzers/internal/calls"
	"github.com/mpivet/mpivet/analyzers/internal/code"
	"github.com/mpivet/mpivet/analyzers/internal/value"
)

// Where replay can't pair messages faithfully, they complete at once with murky data. That holds
// for as few of them as it can, and only until all ranks have met with nothing under way.

// Why messages are not paired.
const (
	unknownComm = "replay does not know the ranks of a communicator that is used here or before"
	interrupted = "a context ends a call before it"
)

// slack says why a group's messages are not paired.
type slack struct {
	all      string
	some     string            // for some field
	anyField bool              // a receive takes all fields, so they can't be kept apart
	byField  map[string]string // for some tag
	byTag    map[lane]string
	anyTag   map[string]bool // fields that are received with AnyTag, whose tags can't be kept apart
}

type lane struct {
	field string
	tag   int64
}

func (g *Group) slack() *slack {
	if g.loose == nil {
		if g.Members != nil {
			g.Members[0].Owner.stirred[g] = true
		}
		g.loose = &slack{byField: map[string]string{}, byTag: map[lane]string{}, anyTag: map[string]bool{}}
	}
	return g.loose
}

// loosen stops pairing the group's messages.
func (g *Group) loosen(because string) { g.slack().all = cmp.Or(g.slack().all, because) }

// loosen stops pairing the messages that q might match.
func (q *Request) loosen(because string) {
	s := q.Comm.slack()
	s.some = because
	if s.byField[q.Call.Field] = because; q.Tag.Kind == value.KindInt {
		s.byTag[lane{q.Call.Field, q.Tag.N}] = because
	} else {
		s.anyTag[q.Call.Field] = true
	}
}

// unpaired returns why replay does not pair a send or a receive, or "".
func (q *Request) unpaired() string {
	s, all := q.Comm.loose, q.Comm.Owner.Replay.Loose
	switch {
	case q.Exchange != nil:
		return cmp.Or(q.Exchange.lacks, all)
	case q.Comm.opaque():
		return unknownComm
	case s == nil || all != "":
		return all
	case s.anyField:
		return cmp.Or(s.all, s.some)
	case s.anyTag[q.Call.Field] || q.Tag.Kind != value.KindInt:
		return cmp.Or(s.all, s.byField[q.Call.Field])
	}
	return cmp.Or(s.all, s.byTag[lane{q.Call.Field, q.Tag.N}])
}

// heal pairs messages again, if none is under way now that all ranks have met.
func (j *Job) heal(met *round) {
	// After a hang, calls from different places may have met only because messages no longer held them back.
	alike := !slices.ContainsFunc(met.entries, func(e *Entry) bool { return e.Moment != met.entries[0].Moment })
	if j.adrift || j.IsEager() || j.Replay.Hung && !alike {
		return
	}
	for _, k := range j.Ranks {
		// A rank that has only started the collective may have gone on to a blocking message.
		if !k.Proc.Alone() || slices.ContainsFunc(k.Pending, isMessage) || k.isInMessage() {
			return
		}
	}
	j.reportHeld()
	j.Replay.Heal(alike && !met.entries[0].Call.Nonblocking)
	for _, k := range j.Ranks {
		k.resetRuns()
	}
	for g := range j.stirred {
		g.loose = nil
		for _, m := range g.Members {
			m.sends, m.recvs = nil, nil
		}
	}
	clear(j.stirred)
}

// A topic is a tag of a communicator.
type topic struct {
	group *Group
	tag   uint64
	field string
}

func (q *Request) topic() topic { return topic{q.Comm.Group, q.Tag.Hash(), q.Call.Field} }

func (j *Job) noteTopic(q *Request) {
	about := q.topic()
	for at := q.At; at != nil && !slices.Contains(j.topics[at.Func], about); at = at.Caller {
		j.topics[at.Func] = append(j.topics[at.Func], about)
	}
}

// PairedFor reports whether the job's hunches leave the requests paired as in a real run.
// Those of a function that has no messages, or has only ever had some about other things, do not count.
func (j *Job) PairedFor(reqs ...*Request) bool {
	if j.Replay.Paired() {
		return true
	}
	if slices.ContainsFunc(reqs, func(q *Request) bool {
		return q.Guessed || q.Entry != nil || q.Tag.Kind != value.KindInt || q.Tag.N == calls.AnyTag || q.Call.AnyField()
	}) {
		return false
	}
	plain := j.Replay.Whole && !slices.ContainsFunc(reqs, func(q *Request) bool { return q.Exchange != nil })
	return j.Replay.PairedBut(func(at *code.Place) bool {
		topics := j.topics[at.Func]
		if topics == nil {
			return plain && !j.NamesMessages(at.Func)
		}
		return !slices.ContainsFunc(reqs, func(q *Request) bool { return slices.Contains(topics, q.topic()) })
	})
}
