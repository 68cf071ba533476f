package claim

import "github.com/mpivet/mpivet/runtime/internal/runs"

// A set finds the claims that overlap some memory. The first few lie in an array,
// which is searched faster than a tree is kept in order. The rest form a treap.
type set struct {
	n      int
	spans  [maxListed]span
	listed [maxListed]*Claim
	tree   *Claim
	serial uint64
}

const maxListed = 64

// A span is the memory from the first to the last byte of a claim.
type span struct{ last, length uintptr }

// meets reports, in one comparison, whether s overlaps some memory that is not empty.
func (s span) meets(start, length uintptr) bool { return s.last-start < s.length+length-1 }

// clear reports whether memory that is not empty is sure to overlap no claim.
func (s *set) clear(start, length uintptr) bool {
	for _, span := range s.spans[:s.n] {
		if span.meets(start, length) {
			return false
		}
	}
	return s.tree == nil
}

// inTree is the index of a claim that is not in the array.
const inTree = -1

func (s *set) empty() bool { return s.n == 0 && s.tree == nil }

// list adds c to the array, or reports false if that is full.
func (s *set) list(c *Claim) bool {
	i, length := s.n, uintptr(len(c.Memory.Span))
	if uint(i) >= maxListed {
		return false
	}
	s.n, c.index, s.listed[i], s.spans[i] = i+1, i, c, span{runs.Address(c.Memory.Span) + length - 1, length}
	return true
}

// plant adds c to the tree.
func (s *set) plant(c *Claim) {
	s.serial++
	c.start = runs.Address(c.Memory.Span)
	c.end = c.start + uintptr(len(c.Memory.Span))
	c.index, c.serial, c.maxEnd = inTree, s.serial, c.end
	s.tree = s.tree.insert(c)
}

// unlist undoes list.
func (s *set) unlist(c *Claim) {
	s.n--
	i, last := c.index, s.listed[s.n]
	last.index, s.listed[i], s.spans[i] = i, last, s.spans[s.n]
	s.listed[s.n] = nil
}

// uproot undoes plant.
func (s *set) uproot(c *Claim) {
	s.tree = s.tree.remove(c)
	c.left, c.right = nil, nil
}

// A query is memory to look for, with the bounds of its span.
type query struct {
	start, end uintptr
	memory     runs.Set
	apart      *apartCache // may be nil
}

// hits reports whether q overlaps c, given that their spans do.
func (q *query) hits(c *Claim) bool {
	a, b := q.memory.Pattern, c.Memory.Pattern
	if a == nil || b == nil || q.apart == nil {
		return a == b || q.memory.Overlaps(c.Memory)
	}
	pair := [2]uint64{a.ID(), b.ID()}
	slot := q.apart.slot(pair)
	if *slot != pair && !q.memory.Overlaps(c.Memory) {
		*slot = pair
	}
	return *slot != pair
}

// An apartCache remembers pairs of views that do not overlap. A halo
// step asks about the same few hundred each time.
type apartCache struct{ pairs *[4096][2]uint64 }

func (c *apartCache) slot(pair [2]uint64) *[2]uint64 {
	if c.pairs == nil {
		c.pairs = new([4096][2]uint64)
	}
	// Views that are made together have close ids, and so get slots of their own.
	return &c.pairs[(pair[0]*64+pair[1])%uint64(len(c.pairs))]
}

// overlapping returns a claim that overlaps q, or nil.
func (s *set) overlapping(q *query) *Claim {
	for i, span := range s.spans[:s.n] {
		if span.meets(q.start, q.end-q.start) && q.hits(s.listed[i]) {
			return s.listed[i]
		}
	}
	if s.tree == nil {
		return nil
	}
	return s.tree.overlapping(q)
}

// overlapping returns a claim in the tree that overlaps q, or nil.
func (t *Claim) overlapping(q *query) *Claim {
	for ; t != nil && t.maxEnd > q.start; t = t.right {
		if c := t.left.overlapping(q); c != nil || t.start >= q.end {
			return c
		}
		if max(q.start, t.start) < min(q.end, t.end) && q.hits(t) {
			return t
		}
	}
	return nil
}

func (c *Claim) before(other *Claim) bool {
	return c.start < other.start || c.start == other.start && c.serial < other.serial
}

// priority is a fixed pseudo-random number that keeps the tree balanced.
func (c *Claim) priority() uint64 {
	h := c.serial * 0x9e3779b97f4a7c15
	return (h ^ h>>32) * 0xd6e8feb86659fd93
}

// update recomputes t.maxEnd and returns t.
func (t *Claim) update() *Claim {
	t.maxEnd = t.end
	if t.left != nil {
		t.maxEnd = max(t.maxEnd, t.left.maxEnd)
	}
	if t.right != nil {
		t.maxEnd = max(t.maxEnd, t.right.maxEnd)
	}
	return t
}

func (t *Claim) insert(c *Claim) *Claim {
	switch {
	case t == nil:
		return c
	case c.priority() > t.priority():
		c.left, c.right = t.split(c)
		return c.update()
	case c.before(t):
		t.left = t.left.insert(c)
	default:
		t.right = t.right.insert(c)
	}
	return t.update()
}

func (t *Claim) remove(c *Claim) *Claim {
	switch {
	case t == c:
		return join(t.left, t.right)
	case c.before(t):
		t.left = t.left.remove(c)
	default:
		t.right = t.right.remove(c)
	}
	return t.update()
}

// split returns the trees of the claims before and after c.
func (t *Claim) split(c *Claim) (before, after *Claim) {
	switch {
	case t == nil:
		return nil, nil
	case t.before(c):
		t.right, after = t.right.split(c)
		return t.update(), after
	}
	before, t.left = t.left.split(c)
	return before, t.update()
}

func join(before, after *Claim) *Claim {
	switch {
	case before == nil:
		return after
	case after == nil:
		return before
	case before.priority() > after.priority():
		before.right = join(before.right, after)
		return before.update()
	}
	after.left = join(before, after.left)
	return after.update()
}
