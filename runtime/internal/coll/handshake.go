package coll

import (
	"slices"

	"github.com/mpivet/mpivet/runtime/internal/buffer"
	"github.com/mpivet/mpivet/runtime/internal/engine"
	"github.com/mpivet/mpivet/runtime/internal/op"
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

// A shake is a handshake that has begun. It may be left wherever it would have to wait, and taken up again.
type shake struct {
	running bool
	step    int
	stage   stage
	// out holds the header and the payloads merged so far, and in is for a peer's.
	out, in engine.Parcel
}

// A stage is how far a step has come.
type stage uint8

const (
	unsent stage = iota
	sent
	heard
)

// handshake fails on every rank unless all have made the same faultless call.
// It returns the length that they agree on, which is unknown if none knew it,
// and their payloads merged, which are valid until the next handshake.
func (g *Group) handshake(c *Call, payload []byte, how merge) (length int, merged []byte, err error) {
	s := &g.shake
	if !s.running {
		if g.beginShake(c.hash(), c.length, payload); c.fault != nil {
			s.out.Tag = tagDisagree
		}
	} else if c.fault != nil && !c.Nonblocking {
		c.fault, c.misfit = nil, c.fault // too late to tell the others
	}
	if g.priming {
		s.out.Peer = g.members.JobRank(g.steps[0].dest)
		if s.running, _ = g.engine.Shortcut(engine.Collective, g.context, &s.out, nil); s.running {
			s.stage = sent
		}
		return 0, nil, errPrimed
	}
	for g.failure == nil && !g.shakeOn(c.kernel, how) {
		g.awaitStep()
	}
	switch s.running = false; {
	case g.failure != nil:
		return 0, nil, g.failure
	case s.out.Tag != tagData:
		return g.disagree(c, payload, how)
	}
	return int(s.out.Shape), s.out.Data, nil
}

func (g *Group) beginShake(hash uint64, length int, payload []byte) {
	s := &g.shake
	if s.in.Data == nil {
		s.out.Data, s.in.Data = buffer.Aligned(inlineMax), buffer.Aligned(inlineMax)
	}
	s.running, s.step, s.stage = true, 0, unsent
	s.out.Tag, s.out.Word, s.out.Shape, s.out.Data = tagData, hash, uint64(length), s.out.Data[:0]
	if len(payload) > 0 {
		s.out.Data = append(s.out.Data, payload...)
	}
}

// shakeOn takes the steps that need no wait, and reports whether that was all of them.
func (g *Group) shakeOn(kernel op.Kernel, how merge) bool {
	for s := &g.shake; s.step < len(g.steps); s.step, s.stage = s.step+1, unsent {
		step := &g.steps[s.step]
		if s.stage != heard {
			out, in := s.parcels(step, g.members)
			if isSent, isHeard := g.engine.Shortcut(engine.Collective, g.context, out, in); !isHeard {
				if isSent {
					s.stage = sent
				}
				return false
			}
		}
		switch mine, theirs := &s.out, &s.in; {
		case step.source == none:
		case theirs.Tag >= tagCanceled:
			s.stage = heard
			return false
		case step.final:
			mine.Tag, mine.Word, mine.Shape = theirs.Tag, theirs.Word, theirs.Shape
			mine.Data = append(mine.Data[:0], theirs.Data[:theirs.Bytes]...)
		case !agree(mine, theirs):
			mine.Tag = tagDisagree
		case theirs.Bytes == 0:
		case how == mergeReduce && step.source < g.all.me:
			kernel(mine.Data, theirs.Data[:theirs.Bytes], mine.Data)
		case how == mergeReduce:
			kernel(mine.Data, mine.Data, theirs.Data[:theirs.Bytes])
		case step.source < g.all.me:
			mine.Data = slices.Insert(mine.Data, 0, theirs.Data[:theirs.Bytes]...)
		default:
			mine.Data = append(mine.Data, theirs.Data[:theirs.Bytes]...)
		}
	}
	return true
}

// parcels returns what is left to send and to receive in a step. Either may be nil.
func (s *shake) parcels(step *step, members Members) (out, in *engine.Parcel) {
	if step.dest != none && s.stage == unsent {
		out, s.out.Peer = &s.out, members.JobRank(step.dest)
	}
	if step.source != none {
		in, s.in.Peer = &s.in, members.JobRank(step.source)
	}
	return out, in
}

// awaitStep deals with what has stopped shakeOn.
func (g *Group) awaitStep() {
	s := &g.shake
	if s.stage == heard {
		g.interrupted(s.in.Tag)
	} else if err := g.await(s.parcels(&g.steps[s.step], g.members)); err != nil {
		g.fail(err)
	}
	s.stage = heard
}

// agree adds to mine what theirs knows of the length, and reports whether their headers agree.
func agree(mine, theirs *engine.Parcel) bool {
	if int(mine.Shape) == unknown {
		mine.Shape = theirs.Shape
	}
	return mine.Tag == tagData && theirs.Tag == tagData && mine.Word == theirs.Word &&
		(mine.Shape == theirs.Shape || int(theirs.Shape) == unknown)
}
