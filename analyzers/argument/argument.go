// Package argument defines the check for arguments that the runtime would refuse.
package argument

import (
	"github.com/mpivet/mpivet/analyzers/internal/engine"
	"github.com/mpivet/mpivet/analyzers/internal/finding"
	"github.com/mpivet/mpivet/analyzers/internal/model"
)

const name = "argument"

const doc = `report arguments that the runtime would refuse

This check reports a rank, root, tag or color that is out of range, a wildcard on
a send, a nil buffer, an op that does not suit the element type, lengths or
counts that can't fit, and send and receive buffers that overlap. It follows
values through variables, branches, flags and helpers, for several sizes. In
Gatherv and its kin it compares each rank's counts with what the others send.

It also reports InPlace where it can't stand, and a view that reaches outside its
slice or would receive twice into an element. In the plan of an exchange it reports
a wildcard, a receive that overlaps another transfer, and partners of different lengths.

It leaves a call alone if the code looks into its error with errors.Is or
errors.As, as a test of that error does.

Wrong, since the last rank has no neighbour to its right:

	world.Send(edge, world.Rank()+1, 0)

Right:

	right := world.Rank() + 1
	if right == world.Size() {
		right = mpi.ProcNull
	}
	world.Send(edge, right, 0)`

// Analyzer reports arguments that the runtime would refuse.
var Analyzer = engine.Register(engine.Check{
	Name:    name,
	Doc:     doc,
	Traits:  finding.Traits{NeedsCaller: true},
	Observe: func() model.Observer { return check{} },
})
