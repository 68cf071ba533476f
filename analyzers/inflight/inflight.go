// Package inflight defines the check for buffers that are used or freed before their Wait.
package inflight

import (
	"github.com/mpivet/mpivet/analyzers/internal/engine"
	"github.com/mpivet/mpivet/analyzers/internal/finding"
	"github.com/mpivet/mpivet/analyzers/internal/model"
)

const name = "inflight"

const doc = `report buffers that are used or freed before their Wait

A nonblocking call borrows its buffer until Wait, or a Test that says done. Until
then a receive buffer may not be touched, and a send buffer may only be read or
sent again. This check reports a write, a read of a receive buffer, another
operation on the same memory, and a release by mpi.Free, sync.Pool.Put, C.free or
Munmap. The rest of the same array or struct is free to use.

Of a view, only its elements are in flight. An exchange borrows the buffers of all
its transfers from Start to Wait, and may not be started again in between.

It offers to wait first if nothing communicates between the use and the Wait, so
that the earlier Wait can't deadlock. Otherwise it offers to release the
buffer after the Wait.

Wrong, since the message may leave after the buffer has changed:

	req := world.Isend(row, right, 0)
	clear(row)
	_, err := req.Wait()

Right:

	req := world.Isend(row, right, 0)
	_, err := req.Wait()
	clear(row)`

// Analyzer reports buffers that are used or freed before their Wait.
var Analyzer = engine.Register(engine.Check{
	Name:    name,
	Doc:     doc,
	Traits:  finding.Traits{NeedsCaller: true, NeedsRoom: true, ExplainedBy: []string{"request", "argument"}},
	Observe: func() model.Observer { return new(check) },
	Finish:  finish,
})
