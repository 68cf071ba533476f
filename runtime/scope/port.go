package scope

import (
	"fmt"

	"github.com/mpivet/mpivet/runtime/internal/comm"
	"github.com/mpivet/mpivet/runtime/mpi"
)

var (
	errNoScope = fmt.Errorf("%w: the scope is nil", mpi.ErrArgument)
	errNilInto = fmt.Errorf("%w: the pointer to receive into is nil", mpi.ErrBuffer)
)

// A Port is the communicator of one field of a scope.
type Port struct {
	*mpi.Comm
	scope, field string
}

// noPort is every field of a nil scope. It has a name so that errors still give the user's line.
var noPort = &Port{Comm: (*mpi.Comm)(nil).Named("scope"), scope: "scope"}

// as returns the communicator for work done on behalf of call, which reports
// then name in place of the call that does the work.
func (p *Port) as(call string) *mpi.Comm {
	return p.Named(p.scope + "." + call + p.field + "()")
}

func (p *Port) failed(call string, err error) *mpi.Request { return failed(p.as(call), err) }

func (p *Port) locate(call string, err error) error {
	if err == nil {
		return nil
	}
	return locate(p.as(call), err)
}

// isRoot reports whether this rank is root. It leaves a nil scope to the call that follows.
func (p *Port) isRoot(root int) bool { return p != noPort && p.Rank() == root }

// checkParts returns an error unless there is one of n values for each rank.
func (p *Port) checkParts(n int) error {
	switch {
	case p == noPort:
		return errNoScope
	case n != p.Size():
		return fmt.Errorf("%w: there are %d values for %d ranks; pass one for each rank", mpi.ErrArgument, n, p.Size())
	}
	return nil
}

// failed returns a finished request whose error is err, with the user's call and line.
func failed(c *mpi.Comm, err error) *mpi.Request {
	return (*mpi.Request)((*comm.Comm)(c).RefuseRequest("", err))
}

// locate adds the user's call and line to an error of this package.
func locate(c *mpi.Comm, err error) error { return (*comm.Comm)(c).Refuse("", err) }

// onSuccess makes finish the last step of a request that succeeds.
func onSuccess(r *mpi.Request, finish func() error) *mpi.Request {
	return r.Then(func(_ mpi.Status, err error) error {
		if err != nil {
			return err
		}
		return finish()
	})
}
