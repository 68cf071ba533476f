// Package claim keeps track of the memory that a rank's calls have in flight.
//
// Any number of claims may read the same memory, and one that writes shares it with no other.
// A view claims only its own elements, since the faces of one array interleave. Memory from
// the arena can't be freed while it is claimed.
package claim

import (
	"fmt"
	"hash/maphash"
	"math/bits"
	"sync"

	"github.com/mpivet/mpivet/runtime/internal/arena"
	"github.com/mpivet/mpivet/runtime/internal/errs"
	"github.com/mpivet/mpivet/runtime/internal/runs"
	"github.com/mpivet/mpivet/runtime/internal/site"
)

// A Claim marks memory as in use by a call. It must not be copied or changed while it is held.
type Claim struct {
	Memory runs.Set
	Write  bool
	Call   *site.Call

	held  bool
	index int // in its set
	print uint64
	block *arena.Block
	sum   uint64 // in strict mode, the hash of the memory when it was claimed for reading

	// In a treap, claims are ordered by start and then by serial.
	start, end  uintptr
	maxEnd      uintptr // of the subtree
	serial      uint64
	left, right *Claim
}

// fingerprint returns a hash of all that decides which claims c conflicts with.
func (c *Claim) fingerprint() uint64 {
	what := uint64(len(c.Memory.Span)) << 2
	if p := c.Memory.Pattern; p != nil {
		what = p.ID()<<2 | 2
	}
	if c.Write {
		what |= 1
	}
	high, low := bits.Mul64(uint64(runs.Address(c.Memory.Span))^0x9e3779b97f4a7c15, what^0xd6e8feb86659fd93)
	high, low = bits.Mul64(high, low)
	return high ^ low
}

func (c *Claim) role() string {
	if c.Write {
		return "receive"
	}
	return "send"
}

// A Table holds one rank's claims. All methods but [Table.Holder] need its lock to be held.
// The lock is the engine's, so that starting an operation takes only one.
type Table struct {
	lock   sync.Locker
	strict bool
	index
	groups []*Group
	apart  apartCache

	// A program takes the same claims in each of its steps, and claims that were held together once
	// can be again. So the table remembers such sets, by the sums of their fingerprints.
	held    uint64
	granted [512]uint64
}

// NewTable returns an empty table. If strict, it notices when memory
// that was claimed for reading has changed.
func NewTable(lock sync.Locker, strict bool) *Table { return &Table{lock: lock, strict: strict} }

// An index finds claims by their memory.
type index struct{ readers, writers set }

func (x *index) empty() bool { return x.readers.empty() && x.writers.empty() }

func (x *index) setOf(c *Claim) *set {
	if c.Write {
		return &x.writers
	}
	return &x.readers
}

func (x *index) conflict(memory runs.Set, write bool, apart *apartCache) *Claim {
	start, length := runs.Address(memory.Span), uintptr(len(memory.Span))
	if length == 0 || x.writers.clear(start, length) && (!write || x.readers.clear(start, length)) {
		return nil
	}
	q := query{start, start + length, memory, apart}
	c := x.writers.overlapping(&q)
	if c == nil && write {
		c = x.readers.overlapping(&q)
	}
	return c
}

// Idle reports whether any claim at all would be granted, and none would need to pin its memory.
func (t *Table) Idle() bool { return t.empty() && len(t.groups) == 0 && !arena.Used() }

// Conflict returns a claim that stands in the way of reading or writing memory, or nil.
func (t *Table) Conflict(memory runs.Set, write bool) *Claim {
	c := t.conflict(memory, write, &t.apart)
	for i := 0; c == nil && i < len(t.groups); i++ {
		c = t.groups[i].conflict(memory, write, &t.apart)
	}
	return c
}

// Unused reports whether a call that is done with memory within moments can do without a claim.
// With memory from the arena it can't, since mpi.Free does not take the lock.
func (t *Table) Unused(memory runs.Set, write bool) bool {
	return len(memory.Span) == 0 || !t.strict && t.Conflict(memory, write) == nil && arena.SegmentAt(runs.Address(memory.Span)) == nil
}

// Borrow is Take for memory that is used only until the lock is released, and so may lie on
// a stack. It reports whether that is allowed. A block that it returns must be unpinned.
func (t *Table) Borrow(memory []byte, write bool) (pinned *arena.Block, ok bool) {
	if len(memory) == 0 {
		return nil, true
	}
	if t.Conflict(runs.Of(memory), write) != nil {
		return nil, false
	}
	block := arena.Find(runs.Address(memory))
	if block != nil && !block.Pin(t) {
		return nil, false
	}
	return block, true
}

// Take grants c, or returns an error that wraps ErrBuffer.
func (t *Table) Take(c *Claim) error {
	if len(c.Memory.Span) == 0 {
		return nil
	}
	c.print = c.fingerprint()
	held := t.held + c.print
	if known := &t.granted[held%uint64(len(t.granted))]; *known != held || len(t.groups) > 0 {
		if other := t.Conflict(c.Memory, c.Write); other != nil {
			return c.inFlight(other)
		}
		*known = held
	}
	if arena.Used() {
		if c.block = arena.Find(runs.Address(c.Memory.Span)); c.block != nil && !c.block.Pin(t) {
			return c.freed()
		}
	}
	if t.strict && !c.Write {
		c.sum = hash(c.Memory)
	}
	c.held, t.held = true, held
	if s := t.setOf(c); !s.list(c) {
		s.plant(c)
	}
	return nil
}

// TakeAll grants all the claims or none.
func (t *Table) TakeAll(claims []Claim) error {
	for i := range claims {
		if claims[i].Memory.Span == nil {
			continue
		}
		if err := t.Take(&claims[i]); err != nil {
			t.ReleaseAll(claims)
			return err
		}
	}
	return nil
}

// Release gives c up if it is held, and makes it let go of its memory. In strict
// mode it fails if memory that was claimed for reading has changed.
func (t *Table) Release(c *Claim) (err error) {
	if c.held {
		if s := t.setOf(c); c.index == inTree {
			s.uproot(c)
		} else {
			s.unlist(c)
		}
		if t.strict && !c.Write && c.sum != hash(c.Memory) {
			err = errChanged
		}
		if c.block != nil {
			c.block.Unpin()
		}
		c.held, t.held = false, t.held-c.print
	}
	c.Memory = runs.Set{}
	return err
}

// ReleaseAll releases claims, and returns the first error.
func (t *Table) ReleaseAll(claims []Claim) (first error) {
	for i := range claims {
		if claims[i].Memory.Span == nil {
			continue
		}
		if err := t.Release(&claims[i]); first == nil {
			first = err
		}
	}
	return first
}

// Holder returns a call that has claimed some of memory. It takes the lock.
func (t *Table) Holder(memory []byte) (site.Call, bool) {
	t.lock.Lock()
	defer t.lock.Unlock()
	if c := t.Conflict(runs.Of(memory), true); c != nil {
		return *c.Call, true
	}
	return site.Call{}, false
}

func (c *Claim) inFlight(other *Claim) error {
	return fmt.Errorf("%w: the %s buffer overlaps the %s buffer of %v, which is still in flight",
		errs.ErrBuffer, c.role(), other.role(), *other.Call)
}

func (c *Claim) freed() error {
	return fmt.Errorf("%w: the %s buffer was released with mpi.Free", errs.ErrBuffer, c.role())
}

var errChanged = fmt.Errorf("%w: the send buffer changed while it was in flight; leave it alone until Wait returns", errs.ErrBuffer)

var seed = maphash.MakeSeed()

func hash(memory runs.Set) uint64 {
	if memory.Pattern == nil {
		return maphash.Bytes(seed, memory.Span)
	}
	var h maphash.Hash
	h.SetSeed(seed)
	var packed [1024]byte
	for at := 0; at < memory.Len(); at += len(packed) {
		h.Write(packed[:memory.Pack(packed[:], at)])
	}
	return h.Sum64()
}
