package model

import (
	"cmp"
	"slices"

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
	if j.adrift || j.Replay.Hung && slices.ContainsFunc(met.entries, func(e *Entry) bool { return e.Moment != met.entries[0].Moment }) {
		return
	}
	for _, k := range j.Ranks {
		if !k.Proc.Alone() || slices.ContainsFunc(k.Pending, func(q *Request) bool { return q.Entry == nil }) {
			return
		}
	}
	j.reportHeld()
	j.Replay.Heal()
	for _, k := range j.Ranks {
		k.resetRuns()
	}
	for _, g := range j.groupList {
		g.loose = nil
		for _, m := range g.Members {
			m.sends, m.recvs = nil, nil
		}
	}
}
