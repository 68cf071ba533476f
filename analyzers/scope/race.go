package scope

import (
	"fmt"
	"maps"
	"slices"

	"github.com/mpivet/mpivet/analyzers/internal/calls"
	"github.com/mpivet/mpivet/analyzers/internal/code"
	"github.com/mpivet/mpivet/analyzers/internal/finding"
	"github.com/mpivet/mpivet/analyzers/internal/model"
	"github.com/mpivet/mpivet/analyzers/internal/value"
)

// races finds a message that can overtake those of another field, after which their receiver gives up on them.
//
// Replay's sends wait for their receives, so nothing overtakes there. It could have if the
// sender has heard from nobody since the earlier sends, and so can't know that they arrived.
type races struct {
	unconfirmed map[*model.Rank]map[stream][]*model.Request // each sender's
	overtakes   map[*model.Request][]*model.Request         // for each send, one of each stream that it could overtake
	polled      map[stream]*model.Request                   // the last Iprobe of each stream
	open        map[stream]race
}

func newRaces() races {
	return races{map[*model.Rank]map[stream][]*model.Request{}, map[*model.Request][]*model.Request{}, map[stream]*model.Request{}, map[stream]race{}}
}

// A stream is the messages of one field to one rank.
type stream struct {
	to    *model.Member
	field string
}

// A race is one that a receive has won, while a loser waited for another stream.
type race struct {
	winner, loser *model.Request
	overtaken     *model.Request // a send of that stream
	at            *code.Place
}

func inbound(recv *model.Request) stream { return stream{recv.Comm.Member, recv.Call.Field} }

// Posted notes a send, or that a rank asks for more of a stream.
func (c *check) Posted(t model.Thread, q *model.Request) {
	switch r := &c.races; {
	case q.Call.AnyField():
		maps.DeleteFunc(r.open, func(s stream, _ race) bool { return s.to == q.Comm.Member })
	case q.Call.Field == "":
	case !q.Sending:
		delete(r.open, inbound(q))
	default:
		if r.unconfirmed[t.Rank] == nil {
			r.unconfirmed[t.Rank] = map[stream][]*model.Request{}
		}
		sent, s := r.unconfirmed[t.Rank], stream{q.Comm.Members[q.Peer.N], q.Call.Field}
		for other, sends := range sent {
			// One message finds the receive that is posted for it. Only a second must wait.
			if other.to == s.to && other != s && len(sends) > 1 {
				r.overtakes[q] = append(r.overtakes[q], sends[0])
			}
		}
		slices.SortFunc(r.overtakes[q], func(a, b *model.Request) int { return a.Started - b.Started })
		if sent[s] = append(sent[s], q); q.Call.Synchronous {
			delete(sent, s)
		}
	}
}

// Probing notes that a rank asks for more of a stream.
func (c *check) Probing(_ model.Thread, q *model.Request) {
	delete(c.races.open, inbound(q))
	if q.Call.Field != "" && q.Call.Nonblocking {
		c.races.polled[inbound(q)] = q
	}
}

// Entering takes a collective as news from all ranks.
func (c *check) Entering(t model.Thread, _ *model.Entry) { delete(c.races.unconfirmed, t.Rank) }

// Received opens a race if the message could have come before others that the rank is waiting for.
func (c *check) Received(t model.Thread, q *model.Request) {
	r := &c.races
	delete(r.unconfirmed, t.Rank)
	if !q.Call.Nonblocking || !isSignal(q.Partner.Payload()) {
		return
	}
	for _, send := range r.overtakes[q.Partner] {
		s := stream{q.Comm.Member, send.Call.Field}
		loser := r.polled[s]
		if i := slices.IndexFunc(t.Pending, func(p *model.Request) bool { return p.Entry == nil && !p.Sending && inbound(p) == s }); i >= 0 {
			loser = t.Pending[i]
		}
		if loser != nil {
			r.open[s] = race{q, loser, send, t.Here()}
		}
	}
}

// isSignal reports whether a message says too little to tell how many others to wait for.
func isSignal(payload value.Value) bool {
	return payload.IsZero() || value.Same(payload, value.Bool(true)) || payload.Kind == value.KindAggregate && payload.Parts() == 0
}

// Ended reports the races after which the loser's stream was never asked for again.
func (c *check) Ended(j *model.Job) {
	open := slices.SortedFunc(maps.Values(c.races.open), func(a, b race) int { return a.winner.Started - b.winner.Started })
	for _, r := range open {
		gaveUp := r.loser.Call.Kind == calls.Probe || r.loser.GivenUp
		if !gaveUp || !r.loser.Comm.Left() || !j.Replay.Paired() || j.Replay.Aborted {
			continue
		}
		f := finding.Fault{Check: name, At: r.at, Keys: []*code.Place{r.winner.At}, Message: fmt.Sprintf(
			"%s races with %s, and fields keep no order among themselves, so %s can overtake messages of %s, which are then never received; "+
				"use Recv, which gives the next message of any field in the order sent",
			r.winner.Call.Name, r.loser.Call.Name, r.winner.Call.Field, r.loser.Call.Field)}
		if r.winner.At.Site != r.at.Site {
			f.Note(r.winner.At, "this receive can win")
		}
		f.Note(r.loser.At, "this receive is then given up")
		f.Note(r.overtaken.At, "these messages are sent first")
		j.Report(f)
	}
}
