package engine

import (
	"fmt"
	"hash/maphash"
	"unsafe"

	"github.com/mpivet/mpivet/runtime/internal/arena"
	"github.com/mpivet/mpivet/runtime/internal/errs"
)

// A Claim marks memory as in use by a call. Any number of claims may read the same memory,
// and one that writes shares it with no other. Memory from the arena can't be freed while
// it is claimed.
type Claim struct {
	Data  []byte
	Write bool
	Call  Call

	held  bool
	block *arena.Block
	sum   uint64 // in strict mode, the hash of Data when it was claimed for reading

	// Claims are nodes of a treap, ordered by start and then by serial.
	start, end  uintptr
	maxEnd      uintptr // of the subtree
	serial      uint64
	left, right *Claim
}

// claims are the claims that are held.
type claims struct {
	readers, writers *Claim
	serial           uint64
}

var sumSeed = maphash.MakeSeed()

// Claim takes all the claims or, with an error that wraps ErrBuffer, none.
func (e *Engine) Claim(claims ...*Claim) error {
	e.lock()
	defer e.unlock()
	for i, c := range claims {
		if err := e.acquire(c); err != nil {
			for _, taken := range claims[:i] {
				e.release(taken)
			}
			return err
		}
	}
	return nil
}

// Check reports whether Claim would take claims to read and to write memory that is not from
// the arena. That is enough for a call that is done with the memory within moments.
func (e *Engine) Check(read, write []byte) bool {
	e.lock()
	ok := !e.strict && (!e.claims.any() && !arena.Used() || e.unused(read, false) && e.unused(write, true))
	e.mu.Unlock()
	return ok
}

// Unclaim gives up claims, passing over those not held. In strict mode it fails if memory
// that was claimed for reading has changed.
func (e *Engine) Unclaim(claims ...*Claim) error {
	e.lock()
	defer e.unlock()
	var first error
	for _, c := range claims {
		if err := e.release(c); first == nil {
			first = err
		}
	}
	return first
}

// Holder returns a call that has claimed some of data.
func (e *Engine) Holder(data []byte) (Call, bool) {
	e.lock()
	defer e.unlock()
	start := uintptr(unsafe.Pointer(unsafe.SliceData(data)))
	if c := e.claims.conflict(start, start+uintptr(len(data)), true); c != nil {
		return c.Call, true
	}
	return Call{}, false
}

// unused reports whether memory could be claimed and need not be. Memory from the arena must
// be, since mpi.Free does not take the mutex.
func (e *Engine) unused(memory []byte, write bool) bool {
	start := uintptr(unsafe.Pointer(unsafe.SliceData(memory)))
	return len(memory) == 0 || e.claims.conflict(start, start+uintptr(len(memory)), write) == nil && arena.SegmentAt(start) == nil
}

func (cs *claims) any() bool { return cs.readers != nil || cs.writers != nil }

func (cs *claims) conflict(start, end uintptr, write bool) *Claim {
	c := cs.writers.overlapping(start, end)
	if c == nil && write {
		c = cs.readers.overlapping(start, end)
	}
	return c
}

func (cs *claims) root(c *Claim) **Claim {
	if c.Write {
		return &cs.writers
	}
	return &cs.readers
}

func (c *Claim) role() string {
	if c.Write {
		return "receive"
	}
	return "send"
}

func (e *Engine) acquire(c *Claim) error {
	if len(c.Data) == 0 {
		return nil
	}
	c.start = uintptr(unsafe.Pointer(unsafe.SliceData(c.Data)))
	c.end = c.start + uintptr(len(c.Data))
	if other := e.claims.conflict(c.start, c.end, c.Write); other != nil {
		return fmt.Errorf("%w: the %s buffer overlaps the %s buffer of %v, which is still in flight",
			errs.ErrBuffer, c.role(), other.role(), other.Call)
	}
	if c.block = arena.Find(c.start); c.block != nil && !c.block.Pin(e) {
		return fmt.Errorf("%w: the %s buffer was released with mpi.Free", errs.ErrBuffer, c.role())
	}
	if e.strict && !c.Write {
		c.sum = maphash.Bytes(sumSeed, c.Data)
	}
	e.claims.serial++
	c.held, c.serial, c.maxEnd = true, e.claims.serial, c.end
	root := e.claims.root(c)
	*root = (*root).insert(c)
	return nil
}

func (e *Engine) release(c *Claim) (err error) {
	if c.held {
		root := e.claims.root(c)
		*root = (*root).remove(c)
		if e.strict && !c.Write && c.sum != maphash.Bytes(sumSeed, c.Data) {
			err = fmt.Errorf("%w: the send buffer changed while it was in flight; "+
				"leave it alone until Wait returns", errs.ErrBuffer)
		}
		if c.block != nil {
			c.block.Unpin()
		}
		c.held, c.left, c.right = false, nil, nil
	}
	c.Data = nil
	return err
}

// overlapping returns a claim in the tree that overlaps [start, end), or nil.
func (t *Claim) overlapping(start, end uintptr) *Claim {
	for t != nil && (t.end <= start || end <= t.start) {
		if t.left != nil && t.left.maxEnd > start {
			t = t.left
		} else {
			t = t.right
		}
	}
	return t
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
