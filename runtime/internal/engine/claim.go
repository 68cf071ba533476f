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

	start, end uintptr
	index      int // in its claimSet

	// In a treap, claims are ordered by start and then by serial.
	maxEnd      uintptr // of the subtree
	serial      uint64
	left, right *Claim
}

// claims are the claims that are held.
type claims struct {
	readers, writers claimSet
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

func (cs *claims) any() bool { return !cs.readers.empty() || !cs.writers.empty() }

func (cs *claims) conflict(start, end uintptr, write bool) *Claim {
	c := cs.writers.overlapping(start, end)
	if c == nil && write {
		c = cs.readers.overlapping(start, end)
	}
	return c
}

func (cs *claims) setOf(c *Claim) *claimSet {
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
	c.held = true
	e.claims.setOf(c).add(c)
	return nil
}

func (e *Engine) release(c *Claim) (err error) {
	if c.held {
		e.claims.setOf(c).remove(c)
		if e.strict && !c.Write && c.sum != maphash.Bytes(sumSeed, c.Data) {
			err = fmt.Errorf("%w: the send buffer changed while it was in flight; "+
				"leave it alone until Wait returns", errs.ErrBuffer)
		}
		if c.block != nil {
			c.block.Unpin()
		}
		c.held = false
	}
	c.Data = nil
	return err
}
