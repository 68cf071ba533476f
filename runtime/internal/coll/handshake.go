package coll

import (
	"slices"

	"github.com/mpivet/mpivet/runtime/internal/buffer"
)

const (
	// inlineMax is the largest payload that rides on the handshake.
	inlineMax = 2048
	// fanIn is how many ranks report to one in a level of the handshake's tree.
	fanIn = 8
)

// A step is one message, or one swap, of the handshake.
type step struct {
	dest, source int
	final        bool // what arrives is the result, not a part of it
}

// planTree returns the steps up a tree to the team's first member, and down
// again. Each rank takes few turns, which counts when ranks share cores.
func planTree(t *team) (up, down []step) {
	for stride := 1; stride < t.size; stride *= fanIn {
		if place := t.me % (stride * fanIn); place != 0 {
			parent := t.rank(t.me - place)
			up = append(up, step{dest: parent, source: parent, final: true})
			break
		}
		for child := t.me + stride; child < min(t.me+stride*fanIn, t.size); child += stride {
			up = append(up, step{dest: none, source: t.rank(child)})
			down = append(down, step{dest: t.rank(child), source: none})
		}
	}
	slices.Reverse(down)
	return up, down
}

// planDoubling returns the steps of recursive doubling, which has the fewest
// messages one after another.
func planDoubling(t *team) (steps []step) {
	c := t.cube()
	if c.me == none {
		return []step{{dest: t.rank(c.partner), source: t.rank(c.partner), final: true}}
	}
	if c.partner != none {
		steps = append(steps, step{dest: none, source: t.rank(c.partner)})
	}
	for bit := 1; bit < c.size; bit *= 2 {
		steps = append(steps, step{dest: t.rank(c.across(bit)), source: t.rank(c.across(bit))})
	}
	if c.partner != none {
		steps = append(steps, step{dest: t.rank(c.partner), source: none})
	}
	return steps
}

// plan fixes the handshake's steps.
func (g *Group) plan(a algorithm) {
	g.ordered = true
	switch a {
	case barrierHosts:
		up, down := planTree(&g.hosts.local)
		if g.hosts.leads() {
			up = append(up, planDoubling(&g.hosts.leaders)...)
		}
		g.steps, g.ordered = append(up, down...), g.hosts.blocked
	case barrierTree:
		up, down := planTree(&g.all)
		g.steps = append(up, down...)
	default:
		g.steps = planDoubling(&g.all)
	}
}

// A merge is how payloads meet in the handshake.
type merge uint8

const (
	mergeAny    merge = iota // at most one rank has a payload
	mergeReduce              // by the call's kernel
	mergeConcat              // in rank order
)

// handshake fails on every rank unless all have made the same faultless call.
// It returns the length that they agree on, which is unknown if none knew it,
// and their payloads merged, which are valid until the next handshake.
func (g *Group) handshake(c *Call, payload []byte, how merge) (length int, merged []byte, err error) {
	if g.mine == nil {
		g.mine, g.theirs = buffer.Aligned(inlineMax), buffer.Aligned(inlineMax)
	}
	h, mine := header{tagData, c.hash(), c.length}, g.mine[:0]
	if len(payload) > 0 {
		mine = append(mine, payload...)
	}
	if c.fault != nil {
		h.tag = tagDisagree
	}
	if g.priming {
		g.exchange(mine, g.steps[0].dest, h, nil, none)
		return 0, nil, errPrimed
	}
	for _, s := range g.steps {
		if g.primed {
			s.dest, g.primed = none, false
		}
		n, theirs := g.exchange(mine, s.dest, h, g.theirs, s.source)
		switch {
		case g.failure != nil:
			return 0, nil, g.failure
		case s.source == none:
		case s.final:
			h, mine = theirs, append(mine[:0], g.theirs[:n]...)
		case !h.merge(theirs):
			h.tag = tagDisagree
		case n > 0:
			mine = c.merge(mine, g.theirs[:n], how, s.source < g.all.me)
		}
	}
	if h.tag != tagData {
		return g.disagree(c, payload, how)
	}
	return h.length, mine, nil
}

// merge adds to h what theirs knows, and reports whether they agree.
func (h *header) merge(theirs header) bool {
	if h.length == unknown {
		h.length = theirs.length
	}
	return h.tag == tagData && theirs.tag == tagData && h.hash == theirs.hash &&
		(h.length == theirs.length || theirs.length == unknown)
}

func (c *Call) merge(mine, theirs []byte, how merge, theirsFirst bool) []byte {
	switch {
	case how == mergeReduce && theirsFirst:
		c.kernel(mine, theirs, mine)
	case how == mergeReduce:
		c.kernel(mine, mine, theirs)
	case theirsFirst:
		return slices.Insert(mine, 0, theirs...)
	default:
		return append(mine, theirs...)
	}
	return mine
}
