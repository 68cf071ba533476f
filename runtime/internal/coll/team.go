package coll

// none is the peer of the half of an exchange that does not happen.
const none = -1

// A team is the ranks that run an algorithm: a whole group, the ranks of one
// host, or one leader from each host. Members count from 0, in rank order.
type team struct {
	g        *Group
	ranks    []int // the members' ranks in the group; nil if they are all of it
	me, size int
}

func (t *team) rank(member int) int {
	if t.ranks == nil {
		return member
	}
	return t.ranks[member]
}

// exchange sends out to one member while it receives in from another. Both ends
// know a message's length, so empty ones are left out. It does nothing once the
// group has failed, which spares the algorithms a check after every step.
func (t *team) exchange(out []byte, dest int, in []byte, source int) {
	to, from := none, none
	if len(out) > 0 {
		to = t.rank(dest)
	}
	if len(in) > 0 {
		from = t.rank(source)
	}
	if to != none || from != none {
		t.g.exchange(out, to, header{}, in, from)
	}
}

func (t *team) send(data []byte, dest int)   { t.exchange(data, dest, nil, none) }
func (t *team) recv(data []byte, source int) { t.exchange(nil, none, data, source) }

// after returns the member d places after this one, going round. d may be negative.
func (t *team) after(d int) int { return (t.me + d + t.size) % t.size }

// A branch is a member and the members [lo, hi) that are reached through it.
type branch struct{ member, lo, hi int }

// A tree is one member's view of a binomial tree. Each subtree is a range of
// members whatever the root, which keeps blocks together and reductions in order.
type tree struct {
	parent   int // none for the root
	lo, hi   int
	branches [32]branch
	n        int
}

// children returns the branches, largest first.
func (t *tree) children() []branch { return t.branches[:t.n] }

func (t *team) tree(root int) tree {
	tr := tree{parent: none, hi: t.size}
	for lo, hi := 0, t.size; hi-lo > 1; {
		mid := (lo + hi) / 2
		// The half without the root gets a root of its own.
		other := branch{mid, mid, hi}
		if root < mid {
			hi = mid
		} else {
			other, lo = branch{lo, lo, mid}, mid
		}
		if t.me == root {
			tr.branches[tr.n] = other
			tr.n++
		}
		if t.me == other.member {
			tr.parent, tr.lo, tr.hi = root, other.lo, other.hi
		}
		if other.lo <= t.me && t.me < other.hi {
			root, lo, hi = other.member, other.lo, other.hi
		}
	}
	return tr
}

// A cube maps a team onto the largest power of two that it holds. The first
// 2*extra members pair up, and the even one of each pair stands for both.
type cube struct {
	size, extra int
	me          int // this member's corner, or none if its neighbour stands for it
	partner     int // the other member of its pair, or none
}

func (t *team) cube() cube {
	c := cube{size: 1, partner: none}
	for 2*c.size <= t.size {
		c.size *= 2
	}
	c.extra = t.size - c.size
	switch {
	case t.me >= 2*c.extra:
		c.me = t.me - c.extra
	case t.me%2 == 0:
		c.me, c.partner = t.me/2, t.me+1
	default:
		c.me, c.partner = none, t.me-1
	}
	return c
}

// across returns the member at the corner that differs from this one in bit.
func (c cube) across(bit int) int {
	corner := c.me ^ bit
	return corner + min(corner, c.extra)
}

// blocks divides a buffer among the members of a team.
type blocks struct {
	offsets []int // where each block starts and the last one ends, or else
	// the buffer's units of unit bytes are shared as evenly as can be among n
	units, unit, n int
}

func equalBlocks(each int) blocks { return blocks{units: 1, unit: each, n: 1} }

func (b blocks) start(member int) int {
	if b.offsets != nil {
		return b.offsets[member]
	}
	return b.units * member / b.n * b.unit
}

// span returns the blocks [lo, hi) of data, which starts with the block first.
func (b blocks) span(data []byte, first, lo, hi int) []byte {
	base := b.start(first)
	return data[b.start(lo)-base : b.start(hi)-base]
}

func (b blocks) of(data []byte, member int) []byte { return b.span(data, 0, member, member+1) }
