// Package lifecycle defines the check for communicators and memory that are used after their end, or never ended.
package lifecycle

import (
	"github.com/mpivet/mpivet/analyzers/internal/engine"
	"github.com/mpivet/mpivet/analyzers/internal/finding"
)

const name = "lifecycle"

const doc = `report communicators and memory that are used after their end, or never ended

This check reports a call on a communicator after Free or Finalize, deferred calls
included; a program that can end after Init without Finalize; a call on the nil
communicator that Split returns for Undefined; Dup or Split in a loop with no
Free; and memory from mpi.Alloc that is freed twice or used after mpi.Free.

It also reports a file from mpifile.Create that is not closed, or that only a
deferred Discard ends, since its data never appears; and a file used after Close.
An exchange is reported if nothing frees it, or if it is started after its Free.

It offers the missing Free or Finalize where no other code can still need the value.

Wrong, since deferred calls run last to first:

	defer world.Barrier()
	defer env.Finalize()

Right:

	defer env.Finalize()
	defer world.Barrier()`

// Analyzer reports communicators and memory that are used after their end, or never ended.
var Analyzer = engine.Register(engine.Check{
	Name:    name,
	Doc:     doc,
	Traits:  finding.Traits{AnySetting: true},
	Observe: newCheck,
	Finish:  finish,
})
