package coll

import (
	"fmt"

	"github.com/mpivet/mpivet/runtime/internal/buffer"
	"github.com/mpivet/mpivet/runtime/internal/engine"
	"github.com/mpivet/mpivet/runtime/internal/site"
)

// streakMin is how many equal broadcasts in a row are checked by handshakes.
// Straight-line code seldom has as many, so only loops get further.
const streakMin = 16

// A streak is a run of equal short broadcasts with no other collective in between.
//
// Once it is long enough, the root runs ahead. Each call on each rank, whatever it is, then begins
// with a message down the root's tree. That either is one more broadcast, which the rank compares
// with its own call, or ends the streak, and the handshake follows. All ranks count alike, since
// they count only what a handshake has agreed on.
type streak struct {
	count  int
	before int // the count before the running call
	hash   uint64
	length int

	// These are set once the root runs ahead.
	model    *Call // this rank's last broadcast before then, which is the root's too
	parent   int
	children []int

	// How far hasten has come with the current call.
	heard  bool // the parent's message is in the group's second parcel
	passed int  // the children that have it
}

// extendStreak counts a broadcast that rode on its handshake.
func (g *Group) extendStreak(c *Call, length int) {
	s := &g.streak
	if c.Nonblocking || c.Internal || length == 0 || g.all.size == 1 || g.engine.Strict() {
		return
	}
	if hash := c.hash(); hash != s.hash || length != s.length {
		s.before, s.hash, s.length = 0, hash, length
	}
	if s.count = s.before + 1; s.count < streakMin {
		return
	}
	if s.model == nil {
		s.model = &Call{group: g, queued: true}
	}
	s.model.Signature, s.model.layout, s.model.length = c.Signature, c.layout, length
	tr := g.all.tree(c.Root)
	s.parent, s.children = tr.parent, s.children[:0]
	for _, child := range tr.children() {
		s.children = append(s.children, child.member)
	}
}

// followStreak runs c as the streak's next broadcast, or ends the streak and reports false.
func (g *Group) followStreak(c *Call) (followed bool, err error) {
	s := &g.streak
	same := c.hash() == s.hash && (c.length == s.length || c.length == unknown)
	h, data := header{tag: tagStreakEnds}, []byte(nil)
	heard, passed := s.heard, s.passed
	if s.heard, s.passed = false, 0; s.parent != none {
		var n int
		if heard {
			got := &g.parcels[1]
			if g.heed(got); g.failure != nil {
				return true, nil
			}
			n, h = got.Bytes, headerOf(got)
		} else {
			n, h = g.exchange(nil, none, h, g.shake.in.Data, s.parent)
		}
		data = g.shake.in.Data[:n]
	} else if same && c.fault == nil || passed > 0 {
		c.Origin.Locate()
		h, data = header{tag: tagAhead, hash: uint64(g.engine.Common(c.Origin.Site))}, c.send.Data
	}
	for _, child := range s.children[passed:] {
		g.exchange(data, child, h, nil, none)
	}
	switch {
	case g.failure != nil:
	case h.tag == tagStreakEnds:
		s.count = 0
		return false, nil
	case !same:
		err = g.strayed(c, g.engine.Common(site.Site(h.hash)))
	case c.fault != nil:
		err = c.fault
	case c.receives:
		copy(c.room(len(data)), data)
	}
	return true, err
}

// hasten is followStreak for a faultless call on plain memory that need not wait, without
// binding it. If it reports false, the ordinary way carries on from where it has got to.
func (g *Group) hasten(sig *Signature, args *Args) bool {
	s := &g.streak
	if m := s.model; sig.Kind != Bcast || sig.Root != m.Root || sig.Origin.Wrapper != m.Origin.Wrapper ||
		sig.Tag != m.Tag || sig.Internal {
		return false
	}
	data, id := buffer.Plain(args.Recv, true)
	if id != s.model.layout || len(data) != s.length {
		return false
	}
	var out engine.Parcel
	out.Tag, out.Data = tagAhead, data
	if in := &g.parcels[1]; s.parent == none {
		sig.Origin.Locate()
		out.Word = uint64(g.engine.Common(sig.Origin.Site))
	} else {
		in.Peer, in.Data = g.members.JobRank(s.parent), g.shake.in.Data
		if _, s.heard = g.engine.ShortcutIfUnclaimed(engine.Collective, g.context, nil, in); !s.heard || in.Tag != tagAhead {
			return false
		}
		out.Word, out.Data = in.Word, g.shake.in.Data[:in.Bytes]
	}
	for _, child := range s.children {
		out.Peer = g.members.JobRank(child)
		if sent, _ := g.engine.ShortcutIfUnclaimed(engine.Collective, g.context, &out, nil); !sent {
			return false
		}
		s.passed++
	}
	if s.heard, s.passed = false, 0; s.parent != none {
		copy(data, out.Data)
	}
	return true
}

// strayed returns the error for a call that is not the broadcast that the root has made at a site.
func (g *Group) strayed(c *Call, at site.Site) error {
	model := g.streak.model
	model.Origin = site.Call{Name: model.Origin.Name, Wrapper: model.Origin.Wrapper, Site: at}
	both := []testimony{model.testify(), c.testify()}
	v := g.judge(both)
	v.Sides = fmt.Sprintf("\n    %s: %s, in a loop that has run ahead\n    %s: %s",
		g.name([]int{model.Root}), both[0].Call, g.name([]int{g.all.me}), both[1].Call)
	return v.mismatch()
}

// Unjoined reports whether a message is a broadcast that this rank never called, and where the root did.
func (r *Runtime) Unjoined(m *engine.Unreceived) (site.Site, bool) {
	return r.engine.Common(site.Site(m.Word)), m.Class == engine.Collective && m.Tag == tagAhead
}
