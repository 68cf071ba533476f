// Package comm is the body of package mpi: a rank's membership of its job, its communicators,
// their calls and their requests.
//
// mpi.Comm, mpi.Env and mpi.Request are defined as this package's types, whose fields are not
// exported. So the runtime's other packages get at them by a conversion, (*comm.Comm)(c), and
// programs can't.
//
// Every call of the user's goes through [Comm.Enter] and [Call.Exit], and what it does in
// between is a method of the [Call]:
//
//	call := c.Enter("File.Close")
//	return call.Exit(call.Agree(flush()))
package comm

import (
	"context"
	"fmt"
	"runtime"
	"sync/atomic"

	"github.com/mpivet/mpivet/runtime/internal/coll"
	"github.com/mpivet/mpivet/runtime/internal/errs"
	"github.com/mpivet/mpivet/runtime/internal/site"
)

// A Comm is a communicator, with the context and the wrapper of its calls.
type Comm struct {
	*communicator
	ctx     context.Context // nil if nothing can end a call
	wrapper site.Wrapper
	adorned bool // its calls have a wrapper or hooks
}

// A communicator is what all views of a Comm share. It has no
// exported methods, since mpi.Comm would get them too.
type communicator struct {
	env        *Env
	id         uint64
	rank, size int
	members    coll.Members
	freed      atomic.Pointer[site.Call]
	group      *coll.Group
	foreign    atomic.Pointer[Foreign]
}

// newComm returns a communicator of the given ranks of the job, or of all if members is nil.
func (e *Env) newComm(id uint64, rank int, members coll.Members) *Comm {
	size := len(members)
	if members == nil {
		size = e.job.Size()
	}
	group := e.collectives.NewGroup(id, rank, size, members)
	return &Comm{communicator: &communicator{env: e, id: id, rank: rank, size: size, members: members, group: group},
		adorned: e.hooks != nil}
}

// madeBy lets reports name c after the call that made it, for as long as c can be used.
func (c *Comm) madeBy(call site.Call) *Comm {
	c.env.watcher.Name(c.id, call)
	runtime.AddCleanup(c.communicator, c.env.watcher.Forget, c.id)
	return c
}

// IsNil reports whether c is nil, or a view of a nil communicator. Such a one has only the
// methods that say so, and [Comm.Enter].
func (c *Comm) IsNil() bool { return c == nil || c.communicator == nil }

// Env returns the rank that c belongs to.
func (c *Comm) Env() *Env { return c.env }

// ID returns c's context in the engine, which is the same on all its ranks.
func (c *Comm) ID() uint64 { return c.id }

// Rank returns this rank's number in c.
func (c *Comm) Rank() int { return c.rank }

// Size returns the number of ranks in c.
func (c *Comm) Size() int { return c.size }

// Members returns c's ranks in the job.
func (c *Comm) Members() coll.Members { return c.members }

// Context returns the context that ends c's calls, or nil.
func (c *Comm) Context() context.Context { return c.ctx }

// WithContext returns c with another context. c may be nil.
func (c *Comm) WithContext(ctx context.Context) *Comm {
	if c.IsNil() {
		return nil
	}
	view := *c
	if view.ctx = ctx; ctx.Done() == nil {
		view.ctx = nil
	}
	return &view
}

// WrappedBy returns c for the calls of a wrapper. c may be nil.
func (c *Comm) WrappedBy(w site.Wrapper) *Comm {
	var view Comm
	if c != nil {
		view = *c
	}
	view.wrapper, view.adorned = w, true
	return &view
}

var errNilComm = fmt.Errorf("%w: the communicator is nil, as it is on the ranks that Split leaves out", errs.ErrArgument)

// isOpen reports whether Usable would return nil, and can be inlined.
func (c *Comm) isOpen() bool {
	return !c.IsNil() && c.freed.Load() == nil && c.env.finalized.Load() == nil
}

// Usable returns the reason why no operation can start on c, if there is one. c may be nil.
func (c *Comm) Usable() error {
	if c.IsNil() {
		return errNilComm
	}
	if call := c.freed.Load(); call != nil {
		return fmt.Errorf("%w: the communicator was freed at %v", errs.ErrClosed, call.Site)
	}
	return c.env.Usable()
}

// Free is mpi.Comm.Free.
func (call *Call) Free() {
	if c := call.comm; !c.IsNil() {
		c.freed.CompareAndSwap(nil, new(call.Origin()))
		if f := c.foreign.Swap(nil); f != nil {
			f.Free()
		}
		if h := call.hooks; h != nil && h.Free != nil {
			h.Free(c.id)
		}
	}
}

// A Foreign is libmpi's communicator of the same ranks.
type Foreign struct {
	Handle int32
	Free   func()
}

// Foreign returns what SetForeign was given, or nil.
func (c *Comm) Foreign() *Foreign { return c.foreign.Load() }

// SetForeign has f freed with c.
func (c *Comm) SetForeign(f *Foreign) { c.foreign.Store(f) }
