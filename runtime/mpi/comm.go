package mpi

import (
	"context"
	"fmt"
	"sync/atomic"

	"github.com/mpivet/mpivet/runtime/internal/coll"
	"github.com/mpivet/mpivet/runtime/internal/engine"
	"github.com/mpivet/mpivet/runtime/internal/site"
)

// A Comm is a communicator: a group of ranks whose messages match no others.
type Comm struct {
	*communicator
	ctx   context.Context // nil if nothing can end a call
	label string          // given to Named
}

// A communicator is what all views of a Comm share.
type communicator struct {
	env        *Env
	id         uint64
	rank, size int
	members    []int // the job's rank of each member; nil for the world's order
	freed      atomic.Pointer[engine.Call]
	group      *coll.Group
}

// newComm returns a communicator of the given ranks of the job, or of all if members is nil.
func (e *Env) newComm(id uint64, rank int, members []int) *Comm {
	size := len(members)
	if members == nil {
		size = e.job.Size()
	}
	group := e.collectives.NewGroup(id, rank, size, members)
	return &Comm{communicator: &communicator{env: e, id: id, rank: rank, size: size, members: members, group: group}}
}

func (c *Comm) isNil() bool { return c == nil || c.communicator == nil }

func (c *Comm) mustExist(method string) {
	if c.isNil() {
		panic("mpi: " + method + " of a nil communicator; Split returns nil on the ranks whose color is Undefined")
	}
}

// Rank returns this rank's number in c, from 0. It panics if c is nil.
func (c *Comm) Rank() int {
	c.mustExist("Rank")
	return c.rank
}

// Size returns the number of ranks in c. It panics if c is nil.
func (c *Comm) Size() int {
	c.mustExist("Size")
	return c.size
}

// Abort ends the whole job with an exit code. It does not return.
func (c *Comm) Abort(code int) {
	c.mustExist("Abort")
	c.env.abort(code, fmt.Sprintf("Abort(%d) at %v", code, c.call("Abort").Site))
}

// WithContext returns the same communicator, with blocking calls that end when ctx does.
// So does Wait on the requests that it starts. After the context's error the runtime no longer
// touches the call's buffers. A message that has begun to move is finished first.
func (c *Comm) WithContext(ctx context.Context) *Comm {
	if ctx == nil {
		panic("mpi: WithContext of a nil context")
	}
	if c.isNil() {
		return nil
	}
	view := *c
	if view.ctx = ctx; ctx.Done() == nil {
		view.ctx = nil
	}
	return &view
}

// Named returns the same communicator, for wrappers such as those that mpigen writes.
// Reports give the line that called the wrapper, and call a Recv on the communicator
// named "Halo.Face" Halo.RecvFace. A name that ends in "()" stands for the call itself.
func (c *Comm) Named(name string) *Comm {
	var view Comm
	if c != nil {
		view = *c
	}
	view.label = name
	return &view
}

// Free ends this rank's use of c. Requests that have started still complete.
// Freeing a communicator twice, or a nil one, is harmless.
func (c *Comm) Free() error {
	if !c.isNil() {
		c.freed.CompareAndSwap(nil, new(c.call("Free")))
	}
	return nil
}

// call notes the user's call of a method. The receiver may be nil.
func (c *Comm) call(name string) engine.Call {
	var label string
	if c != nil {
		label = c.label
	}
	return engine.Call{Name: name, Label: label, Site: site.Caller(label != "")}
}

// usable returns the reason why no operation can start on c, if there is one.
func (c *Comm) usable() error {
	if c.isNil() {
		return errNilComm
	}
	if call := c.freed.Load(); call != nil {
		return fmt.Errorf("%w: the communicator was freed at %v", ErrClosed, call.Site)
	}
	return c.env.usable()
}

// jobRank returns the job's number for a rank of c.
func (c *communicator) jobRank(rank int) int {
	if c.members == nil {
		return rank
	}
	return c.members[rank]
}
