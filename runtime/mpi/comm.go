package mpi

import (
	"context"
	"fmt"

	"github.com/mpivet/mpivet/runtime/internal/comm"
	"github.com/mpivet/mpivet/runtime/internal/site"
)

// A Comm is a communicator: a group of ranks whose messages match no others.
type Comm comm.Comm

func (c *Comm) internal() *comm.Comm { return (*comm.Comm)(c) }

func (c *Comm) enter(name string) comm.Call { return c.internal().Enter(name) }

// existing returns c for a method that has no error to return.
func (c *Comm) existing(method string) *comm.Comm {
	if c.internal().IsNil() {
		panic("mpi: " + method + " of a nil communicator; Split returns nil on the ranks whose color is Undefined")
	}
	return c.internal()
}

// Rank returns this rank's number in c, from 0. It panics if c is nil.
func (c *Comm) Rank() int {
	return c.existing("Rank").Rank()
}

// Size returns the number of ranks in c. It panics if c is nil.
func (c *Comm) Size() int {
	return c.existing("Size").Size()
}

// Abort ends the whole job with an exit code. It does not return.
func (c *Comm) Abort(code int) {
	call := c.existing("Abort").Enter("Abort")
	call.Comm().Env().Abort(code, fmt.Sprintf("Abort(%d) at %v", code, call.Origin().Site))
}

// WithContext returns the same communicator, with blocking calls that end when ctx does.
// So does Wait on the requests that it starts. After the context's error the runtime no longer
// touches the call's buffers. A message that has begun to move is finished first.
func (c *Comm) WithContext(ctx context.Context) *Comm {
	if ctx == nil {
		panic("mpi: WithContext of a nil context")
	}
	return (*Comm)(c.internal().WithContext(ctx))
}

// Named returns the same communicator, for wrappers such as those that mpigen writes.
// Reports give the line that called the wrapper, and call a Recv on the communicator
// named "Halo.Face" Halo.RecvFace. A name that ends in "()" stands for the call itself.
func (c *Comm) Named(name string) *Comm {
	return (*Comm)(c.internal().WrappedBy(site.Named(name)))
}

// Free ends this rank's use of c. Requests that have started still complete.
// Freeing a communicator twice, or a nil one, is harmless.
func (c *Comm) Free() error {
	call := c.enter("Free")
	call.Free()
	return call.Exit(nil)
}
