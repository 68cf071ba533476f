package coll

import "slices"

// A topology is how a group's ranks lie on hosts. The first rank on each host
// leads it. Algorithms that use it cross between hosts only among the leaders.
type topology struct {
	host    func(rank int) int
	local   team
	leaders team // me is none unless this rank leads
	// blocked says that each host has one run of ranks, so that going host by
	// host is going in rank order.
	blocked bool
}

// newTopology returns nil if there is one host, or one rank on each.
func newTopology(g *Group, host func(rank int) int) *topology {
	if host == nil {
		return nil
	}
	t := &topology{host: host, local: team{g: g}, leaders: team{g: g}, blocked: true}
	seen := map[int]bool{}
	for rank := range g.all.size {
		h := host(rank)
		if !seen[h] {
			seen[h] = true
			t.leaders.ranks = append(t.leaders.ranks, rank)
		} else if h != host(rank-1) {
			t.blocked = false
		}
		if h == host(g.all.me) {
			t.local.ranks = append(t.local.ranks, rank)
		}
	}
	for _, members := range []*team{&t.local, &t.leaders} {
		members.size, members.me = len(members.ranks), slices.Index(members.ranks, g.all.me)
	}
	if t.leaders.size == 1 || t.leaders.size == g.all.size {
		return nil
	}
	return t
}

func (t *topology) leads() bool { return t.leaders.me != none }

// locate returns the member of leaders that leads rank's host, and rank's
// member in local, which is none if it is on another host.
func (t *topology) locate(rank int) (leader, member int) {
	h := t.host(rank)
	leader = slices.IndexFunc(t.leaders.ranks, func(r int) bool { return t.host(r) == h })
	return leader, slices.Index(t.local.ranks, rank)
}

func (t *topology) bcast(data []byte, root int) {
	leader, member := t.locate(root)
	if member != none {
		t.local.bcastTree(data, member)
	}
	if t.leads() && t.leaders.prefersScatter(len(data)) {
		t.leaders.bcastScatter(data, leader)
	} else if t.leads() {
		t.leaders.bcastTree(data, leader)
	}
	if member == none {
		t.local.bcastTree(data, 0)
	}
}

func (t *topology) reduce(r reduction, send, recv []byte, root int) {
	leader, member := t.locate(root)
	sum := recv
	if t.leads() && member != 0 {
		sum = t.local.g.scratch(len(send))
	}
	t.local.reduceTree(r, send, sum, 0)
	if t.leads() {
		t.leaders.reduceTree(r, sum, sum, leader)
	}
	if member > 0 && t.leads() {
		t.local.send(sum, member)
	} else if member > 0 && member == t.local.me {
		t.local.recv(recv, 0)
	}
}

func (t *topology) allreduce(r reduction, send, recv []byte) {
	t.local.reduceTree(r, send, recv, 0)
	if t.leads() {
		t.leaders.allreduceCube(r, recv, recv, len(send) >= halvingMin)
	}
	t.local.bcastTree(recv, 0)
}

// allgather needs a blocked topology.
func (t *topology) allgather(mine, all []byte, b blocks) {
	g, first := t.local.g, t.local.ranks[0]
	g.offsets = g.offsets[:0]
	for member := range t.local.size + 1 {
		g.offsets = append(g.offsets, b.start(first+member))
	}
	t.local.gatherTree(mine, b.span(all, 0, first, first+t.local.size), blocks{offsets: g.offsets}, 0)
	if t.leads() {
		g.offsets = g.offsets[:0]
		for _, rank := range t.leaders.ranks {
			g.offsets = append(g.offsets, b.start(rank))
		}
		g.offsets = append(g.offsets, len(all))
		t.leaders.bruck(all, blocks{offsets: g.offsets}, none)
	}
	t.local.bcastTree(all, 0)
}
