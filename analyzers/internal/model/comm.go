package model

import (
	"cmp"
	"slices"
	"time"

	"github.com/mpivet/mpivet/analyzers/internal/calls"
	"github.com/mpivet/mpivet/analyzers/internal/ident"
	"github.com/mpivet/mpivet/analyzers/internal/interp"
	"github.com/mpivet/mpivet/analyzers/internal/plan"
	"github.com/mpivet/mpivet/analyzers/internal/value"
)

// A Group is a communicator as all of its ranks share it.
type Group struct {
	id      uint64
	split   uint64    // names the call that made it and its fellow teams
	Members []*Member // nil if replay does not know them
	loose   *slack    // nil while all of its messages are paired
	rounds  []*round
	counters
	firstAt map[uint64]*Entry // the first entry at each moment
}

// A Member is one rank's part in a group.
type Member struct {
	*Group
	Index int
	Owner *Rank
	env   *Env // nil in a library
	Freed *Event
	Lost  bool
	// alias says that it may be another name for a communicator that replay follows.
	alias bool
	plain *Member // what a scope's Comm has returned
	scope *Member // the one whose Comm this is

	posted int        // collectives
	sends  []*Request // that wait for this member to receive them
	recvs  []*Request
}

// A Comm is a handle on a communicator, or on a generated scope.
type Comm struct {
	*Member
	Context
}

// A Context is what replay knows of the context of a handle's calls.
type Context struct {
	Cancellable bool
	distant     bool // its time limit is so long that to wait for it is to hang
}

func contextOf(v value.Value) (c Context) {
	if v.Why != nil {
		limit, _ := v.Why.Source.(time.Duration)
		c.distant = limit >= time.Minute
	}
	c.Cancellable = !value.Same(v, value.Background)
	return c
}

// mayEnd reports whether the context may end a call of the thread that nothing else would.
func (c Context) mayEnd(t Thread) bool { return c.Cancellable && !(c.distant && t.Alone()) }

func (m *Member) Lose() { m.Lost = true }

func (g *Group) opaque() bool { return g.Members == nil }

// Left reports whether the member will make no more calls.
func (m *Member) Left() bool {
	return m.Owner.Proc.Finished || m.env != nil && m.env.finalized != nil || m.scope != nil && m.scope.Left()
}

func (m *Member) value() value.Value { return value.Handle(m.id, &Comm{Member: m}) }

// group returns the group with the identity, which it makes of the ranks if it is new.
func (j *Job) group(id uint64, ranks []*Rank) *Group {
	g := j.groups[id]
	if g == nil {
		g = &Group{id: id, firstAt: map[uint64]*Entry{}}
		for i, k := range ranks {
			g.Members = append(g.Members, &Member{Group: g, Index: i, Owner: k})
		}
		j.groups[id], j.groupList = g, append(j.groupList, g)
	}
	return g
}

func (t Thread) askComm(c *RuntimeCall) value.Value {
	cm := t.comm(c)
	switch {
	case t.Halt != interp.Running:
		return value.Value{}
	case c.Call.Name == "Named":
		return c.Args[0]
	case c.Call.Kind == calls.View:
		return value.Handle(cm.id, &Comm{cm.Member, contextOf(c.Args[1])})
	case cm.opaque() && c.Call.Kind == calls.Size:
		return value.Unknown(ident.Mix(cm.id, value.SaltLen)).With(value.Murky | value.Natural)
	case cm.opaque():
		return value.Unknown(ident.Mix(cm.id, uint64(t.ID))).With(value.Murky | value.Natural)
	case c.Call.Kind == calls.Rank:
		return value.Int(int64(cm.Index)).With(value.FromRank).Because(&value.Origin{What: value.OwnRank, At: t.Here()})
	}
	size := value.Int(int64(len(cm.Members))).With(value.FromRank)
	if len(cm.Members) < t.Size {
		size.Why = &value.Origin{What: "the size of a communicator from Split", At: t.Here()}
	}
	return size
}

// primaryComm is the key of the choice of which of a library's communicators to follow.
const primaryComm = plan.HostChoice

// comm returns the communicator of a call. In a library, one of the unknown
// ones stands for the world; how the others relate to it is anyone's guess.
func (t Thread) comm(c *RuntimeCall) *Comm {
	v := t.Settle(c.Args[0])
	if cm, ok := v.P.(*Comm); ok {
		return cm
	}
	if v.IsZero() {
		if t.Effect() {
			t.refuse(Refusal{Operation: &Operation{RuntimeCall: c, At: t.Here()}, Reason: NilComm, Value: v})
			t.Die()
		}
		return nil
	}
	id := v.Hash()
	if cm := t.comms[id]; cm != nil {
		return cm
	}
	cm := &Comm{Member: &Member{Group: &Group{id: id}, Owner: t.Rank, alias: true}}
	if t.Midway && t.env == nil && v.Why == nil && !v.Is(value.Murky|value.Summary) {
		if t.primary = cmp.Or(t.primary, uint64(t.Choices[primaryComm]), id); t.primary == id {
			cm.Member = t.group(id, t.Ranks).Members[t.ID]
		} else {
			t.Offer(plan.Option{Key: primaryComm, Choice: int64(id), Site: id})
		}
	}
	t.comms[id] = cm
	return cm
}

// newComm returns the rank's communicator from a finished Dup or Split.
func (t Thread) newComm(e *Entry) value.Value {
	parent := e.Comm.Member
	id := ident.Mix(parent.id, uint64(e.index))
	m := &Member{Group: &Group{id: id}, Owner: t.Rank}
	undefined := value.Equal(e.color, value.Int(calls.Undefined))
	if e.round != nil && !undefined.IsZero() && t.Decide(undefined, interp.Question{Assumed: true, Final: true}) {
		return value.Value{Why: &value.Origin{What: LeftOut, At: e.At}}
	}
	if team, ok := e.team(); ok {
		var ranks []*Rank
		for _, other := range team {
			ranks = append(ranks, other.Comm.Owner)
		}
		m = t.group(ident.Mix(id, e.color.Hash()), ranks).Members[slices.Index(team, e)]
		m.split = id
	}
	m.env = parent.env
	for _, o := range t.observers {
		o.Created(t, e, m)
	}
	return m.value()
}

// team returns the entries of the ranks that get the same communicator as e, in its order.
func (e *Entry) team() (team []*Entry, known bool) {
	if e.round == nil {
		return nil, false
	}
	for _, other := range e.round.entries {
		if _, ok := value.Distance(other.order, e.order); !ok || other.color.Is(value.Murky) {
			return nil, false
		}
		switch d, ok := value.Distance(other.color, e.color); {
		case !ok && !value.Same(other.color, value.Int(calls.Undefined)):
			return nil, false
		case ok && d == 0:
			team = append(team, other)
		}
	}
	slices.SortStableFunc(team, func(a, b *Entry) int {
		d, _ := value.Distance(a.order, b.order)
		return cmp.Compare(d, 0)
	})
	return team, true
}

// ID tells a job's groups apart.
func (g *Group) ID() uint64 { return g.id }

// IsKnown reports whether replay knows which communicator cm is.
func (cm *Comm) IsKnown() bool { return !cm.opaque() && !cm.alias }
