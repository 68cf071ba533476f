package scope

import (
	"fmt"
	"reflect"
	"strings"

	"github.com/mpivet/mpivet/runtime/internal/coll"
	"github.com/mpivet/mpivet/runtime/internal/comm"
	"github.com/mpivet/mpivet/runtime/internal/op"
	"github.com/mpivet/mpivet/runtime/internal/runs"
	"github.com/mpivet/mpivet/runtime/internal/site"
	"github.com/mpivet/mpivet/runtime/mpi"
)

var errNilInto = fmt.Errorf("%w: the pointer to receive into is nil", mpi.ErrBuffer)

// A Port is the communicator of one field of a scope.
type Port struct {
	*mpi.Comm
	field   *Field
	wrapper site.Wrapper
}

// noPort is every field of a nil scope. It has a name so that errors still give the user's line.
var noPort = &Port{(*mpi.Comm)(nil).Named("scope"), new(Field), site.Named("scope")}

// Op returns the op that the declaration of a generic scope gives the field.
func (p *Port) Op() mpi.Op { return p.field.Op }

func (p *Port) internal() *comm.Comm { return (*comm.Comm)(p.Comm) }

// internalOp returns the one field of an mpi.Op.
func internalOp(o mpi.Op) *op.Op { return (*op.Op)(reflect.ValueOf(o).Field(0).UnsafePointer()) }

func (p *Port) refuse(call string, err error) *mpi.Request {
	return (*mpi.Request)(p.internal().RefuseRequest(call, err))
}

// is reports whether this rank has the given number. It leaves a nil scope to the call that follows.
func (p *Port) is(rank int) bool { return p != noPort && p.Rank() == rank }

// size is the number of ranks, of which a nil scope has none.
func (p *Port) size() int {
	if p == noPort {
		return 0
	}
	return p.Size()
}

// checkParts returns an error unless there is one of n values for each rank.
func (p *Port) checkParts(n int) error {
	if n != p.size() {
		return fmt.Errorf("%w: there are %d values for %d ranks; pass one for each rank", mpi.ErrArgument, n, p.size())
	}
	return nil
}

// readable returns an error if a pending receive has some of the memory. A wrapper
// asks before it makes a copy, of which the runtime could know nothing.
func (p *Port) readable(memory []byte) error {
	if p == noPort {
		return nil
	}
	l := p.internal().Env().Engine().Lock()
	defer l.Unlock()
	if holder := l.Claims().Conflict(runs.Of(memory), false); holder != nil {
		return fmt.Errorf("%w: what is to be sent is still being received by %v; wait for that first", mpi.ErrBuffer, holder.Call)
	}
	return nil
}

// A collective is what a blocking wrapper and its nonblocking twin have in common.
//
// A rank with a fault in its arguments still takes part, and all ranks fail. If it stayed
// out, the others would wait for it, or pair up with its next call and get that one's data.
type collective struct {
	name string
	coll.Signature
	coll.Args
	finish func() error // stores the result after a success; may be nil
}

// fail gives the collective a fault, unless err is nil or it has one.
func (c *collective) fail(err error) {
	if c.Fault == nil {
		c.Fault = err
	}
}

func (p *Port) run(c *collective) error {
	call := p.internal().Enter(c.name)
	err := call.Collective(&c.Signature, &c.Args)
	if err == nil && c.finish != nil {
		err = c.finish()
	}
	return call.Exit(err)
}

func (p *Port) start(c *collective) *mpi.Request {
	call := p.internal().Enter("I" + strings.ToLower(c.name[:1]) + c.name[1:])
	return onSuccess((*mpi.Request)(call.StartCollective(&c.Signature, &c.Args)), c.finish)
}

// onSuccess makes finish, unless that is nil, the last step of a request that succeeds.
func onSuccess(r *mpi.Request, finish func() error) *mpi.Request {
	if finish == nil {
		return r
	}
	return r.Then(func(_ mpi.Status, err error) error {
		if err != nil {
			return err
		}
		return finish()
	})
}

// required returns an error if into is nil.
func required[T any](into *T) error {
	if into == nil {
		return errNilInto
	}
	return nil
}

// zero stores the zero value in *into, unless into is nil.
func zero[T any](into *T) error {
	if into != nil {
		*into = *new(T)
	}
	return nil
}
