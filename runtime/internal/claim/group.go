package claim

import (
	"slices"
	"sync/atomic"

	"github.com/mpivet/mpivet/runtime/internal/arena"
	"github.com/mpivet/mpivet/runtime/internal/runs"
)

// A Group is claims that are taken and released together, many times. They are checked against
// each other once, so that taking them costs next to nothing while no others are held.
// The zero Group is empty.
type Group struct {
	index
	claims  []*Claim
	pinners []*Claim // one for each block of the arena
	id      uint64
	apart   [8]uint64 // the ids of groups that were found not to conflict with it
	checked int       // how many were
}

var groups atomic.Uint64

// Add adds c, unless it conflicts with a claim of g, which it then returns.
// No claim may be added once g has been taken.
func (g *Group) Add(c *Claim) (conflict *Claim) {
	if len(c.Memory.Span) == 0 {
		return nil
	}
	if other := g.conflict(c.Memory, c.Write, nil); other != nil {
		return other
	}
	g.id, g.claims = groups.Add(1), append(g.claims, c)
	if s := g.setOf(c); !s.list(c) {
		s.plant(c)
	}
	c.block = arena.Find(runs.Address(c.Memory.Span))
	if n := len(g.pinners); c.block != nil && (n == 0 || g.pinners[n-1].block != c.block) {
		g.pinners = append(g.pinners, c)
	}
	return nil
}

// TakeGroup grants all of g's claims or, with an error that wraps ErrBuffer, none.
func (t *Table) TakeGroup(g *Group) error {
	if err := t.conflictOfAny(g, &t.index); err != nil {
		return err
	}
	for _, other := range t.groups {
		if slices.Contains(g.apart[:], other.id) {
			continue
		}
		if err := t.conflictOfAny(g, &other.index); err != nil {
			return err
		}
		g.apart[g.checked%len(g.apart)] = other.id
		g.checked++
	}
	for i, c := range g.pinners {
		if !c.block.Pin(t) {
			unpin(g.pinners[:i])
			return c.freed()
		}
	}
	for i := 0; t.strict && i < len(g.claims); i++ {
		if c := g.claims[i]; !c.Write {
			c.sum = hash(c.Memory)
		}
	}
	t.groups = append(t.groups, g)
	return nil
}

func (t *Table) conflictOfAny(g *Group, others *index) error {
	if others.empty() {
		return nil
	}
	for _, c := range g.claims {
		if other := others.conflict(c.Memory, c.Write, &t.apart); other != nil {
			return c.inFlight(other)
		}
	}
	return nil
}

// ReleaseGroup is [Table.Release] for a group that is held.
func (t *Table) ReleaseGroup(g *Group) error {
	i := slices.Index(t.groups, g)
	t.groups = slices.Delete(t.groups, i, i+1)
	unpin(g.pinners)
	if t.strict && slices.ContainsFunc(g.claims, func(c *Claim) bool { return !c.Write && c.sum != hash(c.Memory) }) {
		return errChanged
	}
	return nil
}

func unpin(claims []*Claim) {
	for _, c := range claims {
		c.block.Unpin()
	}
}
