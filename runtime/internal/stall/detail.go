package stall

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/mpivet/mpivet/internal/ranks"
)

// ops yields the operations that the rank waits for.
func (s State) ops() iter.Seq[Op] {
	return func(yield func(Op) bool) {
		for _, w := range s.Waits {
			for _, op := range w.Ops {
				if !yield(op) {
					return
				}
			}
		}
	}
}

// A detail says that some ranks, having made a call, wait for the same thing.
type detail struct {
	call      Call
	who, what string
}

// An edge is an operation and its rank.
type edge struct {
	rank int
	Op
}

func (p *Picture) details(waiters []waiter) []detail {
	type origin struct {
		Call
		kind     Kind
		what, on string
	}
	var origins groups[origin, edge]
	for _, w := range waiters {
		for _, op := range w.Ops {
			o := origin{Call: op.Call, kind: op.Kind}
			if op.Kind == Other {
				o.what = op.What
			}
			if op.Field == "" {
				o.on = p.on(op.Comm)
			}
			origins.add(o, edge{w.rank, op})
		}
	}
	var details []detail
	for o, edges := range origins.all() {
		for _, d := range p.describe(edges) {
			details = append(details, detail{o.Call, d.who, d.what + o.on})
		}
	}
	return details
}

// on names a communicator by the call that made it, and leaves the world unsaid.
func (p *Picture) on(comm Comm) string {
	if origin, ok := p.origins[comm]; ok {
		return fmt.Sprint(" on the communicator of ", origin)
	}
	return ""
}

// describe groups the ranks of like operations by what they wait for.
func (p *Picture) describe(edges []edge) []detail {
	var byRank groups[int, edge]
	for _, e := range edges {
		byRank.add(e.rank, e)
	}
	var byTarget groups[string, int]
	for rank, edges := range byRank.all() {
		byTarget.add(p.target(edges), rank)
	}
	if shift, ok := p.shift(edges); ok && len(byTarget.keys) > maxSummary {
		peer := fmt.Sprintf("rank r%+d (mod %d)", shift, p.size)
		return []detail{{who: "each rank r", what: exchange(peer, edges)}}
	}
	var details []detail
	for what, who := range byTarget.all() {
		details = append(details, detail{who: ranks.Format(who), what: what})
	}
	return details
}

// shift returns the distance from each edge's rank to its peer, if all have the same, as on a ring.
func (p *Picture) shift(edges []edge) (int, bool) {
	if slices.ContainsFunc(edges, func(e edge) bool { return e.Kind >= Collective || e.Peer == Any }) {
		return 0, false
	}
	shifts := distinct(edges, func(e edge) int { return (e.Peer - e.rank + p.size) % p.size })
	if shifts[0] > p.size/2 {
		shifts[0] -= p.size
	}
	return shifts[0], len(shifts) == 1
}

// target says what one rank's like operations wait for.
func (p *Picture) target(edges []edge) string {
	if edges[0].Kind == Collective {
		return p.absentees(edges[0].Op)
	}
	if edges[0].Kind == Other {
		var peers []int
		for _, e := range edges {
			peers = append(peers, e.Peers...)
		}
		if len(peers) == 0 {
			return edges[0].What
		}
		return ranks.Format(distinct(peers, func(rank int) int { return rank })) + " to " + edges[0].What
	}
	peers := distinct(edges, func(e edge) int { return e.Peer })
	if peers[0] == Any {
		return exchange("any rank", edges)
	}
	return exchange(ranks.Format(peers), edges)
}

func exchange(peer string, edges []edge) string {
	action := "send"
	if edges[0].Kind == Send {
		action = "receive"
	}
	tags := distinct(edges, func(e edge) int { return e.Tag })
	what := formatTags("tag", tags)
	if op := edges[0]; op.Keyed {
		what = op.Field + " with " + formatTags("key", tags)
	} else if op.Field != "" {
		what = op.Field
	}
	return fmt.Sprintf("%s to %s %s", peer, action, what)
}

// formatTags takes tags in rising order.
func formatTags(noun string, tags []int) string {
	switch {
	case tags[0] == Any:
		return "any " + noun
	case len(tags) == 1:
		return noun + " " + strconv.Itoa(tags[0])
	}
	var texts []string
	for _, tag := range tags {
		texts = append(texts, strconv.Itoa(tag))
	}
	return noun + "s " + strings.Join(shorten(texts, maxDetails), ", ")
}

// absentees names the members of a collective's communicator that wait for no collective on it.
func (p *Picture) absentees(op Op) string {
	if absent := p.absent(op); len(absent) > 0 {
		return ranks.Format(absent)
	}
	return "the others"
}

func (p *Picture) absent(op Op) []int {
	members := slices.Clone(op.Members)
	if members == nil {
		members = p.everyone()
	}
	return slices.DeleteFunc(members, func(rank int) bool { return p.entered[op.Comm][rank] })
}

// A nearMiss is a message that a receive would match but for one part of its envelope.
type nearMiss struct {
	receive Call
	differs string // how, in words that hold on many ranks
}

// nearMisses describes them, with one example for the ranks that have the same.
func (p *Picture) nearMisses() []string {
	type example struct {
		rank int
		Message
		envelope string
	}
	var misses groups[nearMiss, example]
	for _, s := range p.states {
		for op := range s.ops() {
			for _, m := range s.Unwanted {
				if differs := p.difference(op, m); differs != "" {
					misses.add(nearMiss{op.Call, differs}, example{s.Rank, m, p.envelope(op, m)})
				}
			}
		}
	}
	var lines []string
	for miss, examples := range misses.all() {
		first := examples[0]
		line := fmt.Sprintf("near miss: rank %d has a message from rank %d%s (sent at %s), but %v %s",
			first.rank, first.Source, first.envelope, first.Site, miss.receive, miss.differs)
		if others := distinct(examples, func(e example) int { return e.rank })[1:]; len(others) > 0 {
			line += "; likewise " + ranks.Format(others)
		}
		lines = append(lines, line)
	}
	return lines
}

func (op Op) tagNoun() string {
	if op.Keyed {
		return "key"
	}
	return "tag"
}

// envelope gives a message's tag and communicator, as far as they mean anything to op's caller.
func (p *Picture) envelope(op Op, m Message) string {
	on := ""
	if op.Comm != m.Comm {
		on = p.on(m.Comm)
	}
	switch {
	case m.Keyed:
		return fmt.Sprintf(" as %s with key %d%s", m.Field, m.Tag, on)
	case m.Field != "":
		return " as " + m.Field + on
	}
	return fmt.Sprintf(" with tag %d%s", m.Tag, p.on(m.Comm))
}

// difference says what a receive wants instead, if a message differs from that in just one way.
func (p *Picture) difference(op Op, m Message) string {
	source := op.Peer == Any || op.Peer == m.Source
	tag := op.Tag == Any || op.Tag == m.Tag
	comm := op.Comm == m.Comm
	switch {
	case op.Kind != Receive:
	case source && comm && !tag && op.Field != "" && !op.Keyed:
		return "wants " + op.Field
	case source && comm && !tag:
		return "wants " + formatTags(op.tagNoun(), []int{op.Tag})
	case tag && comm && !source:
		return "wants another source"
	case source && tag && !comm && op.Comm == World:
		return "is on the world communicator"
	case source && tag && !comm:
		return "is" + cmp.Or(p.on(op.Comm), " on another communicator")
	}
	return ""
}
