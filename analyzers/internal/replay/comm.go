package replay

import (
	"cmp"
	"slices"

	"github.com/mpivet/mpivet/analyzers/internal/calls"
	"github.com/mpivet/mpivet/analyzers/internal/code"
)

// A group is a communicator as all of its ranks share it.
type group struct {
	id      uint64
	members []*member // nil if replay does not know them
	rounds  []*round
	firstAt map[uint64]*entry // the first entry at each moment
}

// A member is one rank's part in a group.
type member struct {
	*group
	index int
	owner *rank
	env   *env // nil in a library
	freed *event
	lost  bool
	// alias says that it may be another name for a communicator that replay follows.
	alias bool

	posted  int    // collectives
	last    *entry // for the concurrent check
	started int
	sends   []*request // that wait for this member to receive them
	recvs   []*request
}

// A comm is a handle on a communicator, or on a generated scope.
type comm struct {
	*member
	cancellable bool
}

func (g *group) opaque() bool { return g.members == nil }

// left reports whether the member will make no more calls.
func (m *member) left() bool { return m.owner.finished || m.env != nil && m.env.finalized != nil }

func (m *member) value() value { return handle(m.id, &comm{member: m}) }

// group returns the group with the identity, which it makes of the ranks if it is new.
func (r *run) group(id uint64, ranks []*rank) *group {
	g := r.groups[id]
	if g == nil {
		g = &group{id: id, firstAt: map[uint64]*entry{}}
		for i, k := range ranks {
			g.members = append(g.members, &member{group: g, index: i, owner: k})
		}
		r.groups[id], r.groupList = g, append(r.groupList, g)
	}
	return g
}

// runtimeCall carries out a call of the table.
func (t *thread) runtimeCall(c *invocation) value {
	switch c.call.Kind {
	case calls.Local:
		return t.unknownResults(c, t.digest(hashText(c.name), c.args...), false)
	case calls.Abort:
		t.die()
		return value{}
	case calls.NewOp:
		return newOp(c)
	case calls.Alloc:
		s := t.newSlice(t.frame.moment(), value{}, c.args[0], c.args[0])
		s.array.obj.source = allocated
		return s.value()
	case calls.World:
		if e, ok := t.settle(c.args[0]).p.(*env); ok {
			return e.world.value()
		}
		return derive(saltPointee, c.args[0])
	case calls.Rank, calls.Size, calls.View:
		return t.askComm(c)
	case calls.Grid:
		return t.gridCall(c)
	}
	if !t.communicate() {
		return value{}
	}
	switch c.call.Kind {
	case calls.Main, calls.Init, calls.RunTest, calls.Finalize:
		return t.jobCall(c)
	case calls.FreeMemory:
		t.freeMemory(c.args[0])
		return value{}
	case calls.FreeComm:
		t.freeComm(c.args[0])
		return value{}
	case calls.Wait, calls.Test, calls.Cancel, calls.WaitAll, calls.WaitAny:
		return t.requestCall(c)
	case calls.Deliver:
		return t.deliverTaken(c)
	case calls.Unfollowed:
		t.goBlind()
		return t.callOpaque(c, c.args, hashText(c.name))
	}
	if c.call.OnGrid {
		return t.newGrid(c)
	}
	o := &operation{invocation: c, comm: t.comm(c), at: t.here()}
	if t.halt != running {
		return value{}
	}
	o.send, o.recv = t.buffer(c, calls.Send), t.buffer(c, calls.Recv)
	if c.call.Kind.Collective() {
		return t.collective(o)
	}
	return t.pointToPoint(o)
}

// An operation is a call that communicates.
type operation struct {
	*invocation
	comm       *comm
	at         *place
	send, recv *buffer
	plain      bool   // the argument being checked is the same on all paths to the call
	cause      uint64 // what a fault in that argument has in common with others
	refused    bool   // the runtime would return an error at once
}

// arg returns the argument in a role, or zero.
func (o *operation) arg(role calls.Role) value {
	if i := o.call.Args[role]; i > 0 {
		return o.args[i]
	}
	return value{}
}

// communicate notes an effect on other ranks, and reports whether the thread may have one.
func (t *thread) communicate() bool {
	for f := t.frame; f != nil && !f.spoke; f = f.parent {
		f.spoke, f.fn.loud = true, true
	}
	if !t.effect() {
		return false
	}
	t.effects++
	t.steps += 20
	return true
}

func (t *thread) askComm(c *invocation) value {
	cm := t.comm(c)
	switch {
	case t.halt != running:
		return value{}
	case c.call.Name == "Named":
		return c.args[0]
	case c.call.Kind == calls.View:
		return handle(cm.id, &comm{cm.member, !same(c.args[1], background)})
	case cm.opaque() && c.call.Kind == calls.Size:
		return unknown(mix(cm.id, saltLen)).with(murky | natural)
	case cm.opaque():
		return unknown(mix(cm.id, uint64(t.id))).with(murky | natural)
	case c.call.Kind == calls.Rank:
		return integer(int64(cm.index)).with(fromRank).because(&origin{what: "Rank()", at: t.here()})
	}
	size := integer(int64(len(cm.members))).with(fromRank)
	if len(cm.members) < t.size {
		size.why = &origin{what: "the size of a communicator from Split", at: t.here()}
	}
	return size
}

// comm returns the communicator of a call. In a library, one of the unknown
// ones stands for the world; how the others relate to it is anyone's guess.
func (t *thread) comm(c *invocation) *comm {
	v := t.settle(c.args[0])
	if cm, ok := v.p.(*comm); ok {
		return cm
	}
	if v.isZero() {
		t.nilComm(c, v)
		return nil
	}
	id := v.hash()
	if cm := t.comms[id]; cm != nil {
		return cm
	}
	cm := &comm{member: &member{group: &group{id: id}, owner: t.rank, alias: true}}
	if t.midway && t.env == nil && v.why == nil && !v.is(murky|summary) {
		if t.primary = cmp.Or(t.primary, uint64(t.choices[primaryComm]), id); t.primary == id {
			cm.member = t.group(id, t.ranks).members[t.id]
		} else {
			t.offer(option{key: primaryComm, choice: int64(id), site: id})
		}
	}
	t.comms[id] = cm
	return cm
}

// newComm returns the rank's communicator from a finished Dup or Split.
func (t *thread) newComm(e *entry) value {
	parent := e.comm.member
	id := mix(parent.id, uint64(e.index))
	m := &member{group: &group{id: id}, owner: t.rank}
	undefined := equal(e.color, integer(calls.Undefined))
	if e.round != nil && !undefined.isZero() && t.decide(undefined, question{assumed: true, final: true}) {
		return value{why: &origin{what: leftOut, at: e.at}}
	}
	if team, ok := e.team(); ok {
		var ranks []*rank
		for _, other := range team {
			ranks = append(ranks, other.comm.owner)
		}
		m = t.group(mix(id, e.color.hash()), ranks).members[slices.Index(team, e)]
	}
	m.env = parent.env
	t.checkPileUp(e, m)
	return m.value()
}

// team returns the entries of the ranks that get the same communicator as e, in its order.
func (e *entry) team() (team []*entry, known bool) {
	if e.round == nil {
		return nil, false
	}
	for _, other := range e.round.entries {
		if _, ok := distance(other.order, e.order); !ok || other.color.is(murky) {
			return nil, false
		}
		switch d, ok := distance(other.color, e.color); {
		case !ok && !same(other.color, integer(calls.Undefined)):
			return nil, false
		case ok && d == 0:
			team = append(team, other)
		}
	}
	slices.SortStableFunc(team, func(a, b *entry) int {
		d, _ := distance(a.order, b.order)
		return cmp.Compare(d, 0)
	})
	return team, true
}

// murkyValue returns an unknown about which nothing may be concluded.
func (t *thread) murkyValue() value {
	t.counts[saltMessage]++
	return unknown(mix(mix(saltMessage, uint64(t.id)), t.counts[saltMessage])).with(murky)
}

// murkyResults returns the results of a call that succeeds in a way that replay does not follow.
func (t *thread) murkyResults(c *invocation) value {
	return c.shape(func(letter byte, _ int) value {
		if letter == code.ResultError {
			return value{}
		}
		return t.murkyValue()
	})
}
