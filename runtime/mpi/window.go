package mpi

import (
	"reflect"
	"unsafe"

	"github.com/mpivet/mpivet/runtime/internal/op"
	"github.com/mpivet/mpivet/runtime/internal/runs"
	"github.com/mpivet/mpivet/runtime/internal/window"
)

// The operations that only windows have.
var (
	Replace = Op{op.Replace} // stores the new value
	NoOp    = Op{op.NoOp}    // leaves the value as it is, so that it is only fetched
)

// A Window is memory that the ranks of a communicator read and write one-sidedly: the
// target takes no part, and need not be in an MPI call.
//
// An access needs an epoch: a [Window.Fence] before it, or a lock on its target. Put, Get, Accumulate
// and GetAccumulate are complete, here and at the target, after the next Flush, Unlock or Fence
// that covers the target. Until then their buffers are in flight, as for a request.
//
// Accumulations, fetches and swaps are atomic for each element with respect to one another. Any
// other two accesses to one element, plain loads and stores of [Window.Local] included, race if one
// of them writes and neither is complete before the other starts. In strict mode that is [ErrRace].
//
// [ProcNull] is a target on which every call does nothing.
type Window[T any] window.Window

// NewWindow returns a window with n zeroed values of a flat type on this rank. It is
// collective, and n may differ by rank. The window follows c's context, and outlives a Free of c.
func NewWindow[T any](c *Comm, n int) (*Window[T], error) {
	call := c.enter("NewWindow")
	w, err := window.New(&call, reflect.TypeFor[T](), n)
	return (*Window[T])(w), call.Exit(err)
}

func (w *Window[T]) internal() *window.Window { return (*window.Window)(w) }

// Local returns this rank's part of the window, which is valid until Free and nil afterwards.
func (w *Window[T]) Local() []T { return elements[T](w.internal().Local()) }

// Shared returns a rank's part of the window if it can be mapped here, and otherwise nil.
// On Linux that is so for the ranks of one host; see [Comm.SplitHost].
func (w *Window[T]) Shared(rank int) []T { return elements[T](w.internal().Shared(rank)) }

func elements[T any](memory []byte, n int) []T {
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(memory))), n)
}

// Free releases the window and its memory. It is collective. With a lock held or an access not
// completed it is [ErrEpoch]. Freeing a window twice, or a nil one, is harmless.
func (w *Window[T]) Free() error { return w.internal().Free() }

// Put writes src to the target's elements from offset on.
func (w *Window[T]) Put(src []T, target, offset int) error {
	return w.internal().Put(runs.Bytes(src), len(src), target, offset)
}

// Get fills dst with the target's elements from offset on.
func (w *Window[T]) Get(dst []T, target, offset int) error {
	return w.internal().Get(runs.Bytes(dst), len(dst), target, offset)
}

// Accumulate sets each of the target's elements from offset on to op of itself and one of src.
// An operation from [NewOp] runs on this rank, and may be called more than once for an element.
func (w *Window[T]) Accumulate(src []T, op Op, target, offset int) error {
	return w.internal().Accumulate(runs.Bytes(src), len(src), op.op, target, offset)
}

// GetAccumulate is Accumulate that also fills old, which is as long as src, with the values
// that it found. With [NoOp], src is nil.
func (w *Window[T]) GetAccumulate(src, old []T, op Op, target, offset int) error {
	return w.internal().GetAccumulate(runs.Bytes(src), runs.Bytes(old), len(src), len(old), op.op, target, offset)
}

// FetchAndOp is GetAccumulate for one element. It is complete when it returns.
func (w *Window[T]) FetchAndOp(v T, op Op, target, offset int) (T, error) {
	values := [2]T{v}
	err := w.internal().FetchAndOp(runs.Bytes(values[:1]), runs.Bytes(values[1:]), op.op, target, offset)
	return values[1], err
}

// CompareAndSwap sets an element to new if it has the bits of old, and returns the value
// that it found. It is complete when it returns.
func (w *Window[T]) CompareAndSwap(old, new T, target, offset int) (T, error) {
	values := [3]T{old, new}
	err := w.internal().CompareAndSwap(runs.Bytes(values[:2]), runs.Bytes(values[2:]), target, offset)
	return values[2], err
}

// Fence completes all ranks' accesses, and opens an epoch on every target. It is collective.
// That epoch lasts until the next Fence. If no access has followed the Fence, a lock may end it.
func (w *Window[T]) Fence() error { return w.internal().Fence() }

// Lock returns once this rank alone holds the lock on a target.
func (w *Window[T]) Lock(target int) error { return w.internal().Lock("Window.Lock", target, true) }

// RLock returns once this rank holds the lock on a target, which other callers of RLock and LockAll may share.
func (w *Window[T]) RLock(target int) error { return w.internal().Lock("Window.RLock", target, false) }

// Unlock completes this rank's accesses to a target, and ends its Lock or RLock.
func (w *Window[T]) Unlock(target int) error { return w.internal().Unlock(target) }

// LockAll is RLock on every rank. It is not collective.
func (w *Window[T]) LockAll() error { return w.internal().LockAll() }

// UnlockAll completes this rank's accesses, and ends LockAll.
func (w *Window[T]) UnlockAll() error { return w.internal().UnlockAll() }

// Flush completes this rank's accesses to a target, and leaves the epoch open.
func (w *Window[T]) Flush(target int) error { return w.internal().Flush(target) }

// FlushAll is Flush on every target.
func (w *Window[T]) FlushAll() error { return w.internal().FlushAll() }
