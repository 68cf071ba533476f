// Package deadlock defines the check for sends and receives that wait for ever.
package deadlock

import (
	"github.com/mpivet/mpivet/analyzers/internal/engine"
	"github.com/mpivet/mpivet/analyzers/internal/finding"
	"github.com/mpivet/mpivet/analyzers/internal/model"
)

const name = "deadlock"

const doc = `report sends and receives that wait for ever

This check replays the program on 2, 3 and 4 ranks, and on other sizes that the
code singles out, and matches each send to its receive. A send waits until it is
received, as MPI allows and as large messages do, so a program that relies on
buffering is reported before its messages grow.

It finds cycles of receives and of sends, messages that nothing matches, tags
taken out of order, and messages that cross a collective. It also reports a
message that is too long for its buffer, and a size and its payload that are both
taken from AnySource. The finding says which rank waits where for whom.

Where peers come from data, it still reports a tag that only one side uses, a
blocking send to the sender itself, a step with several neighbours that one rank
skips, and a receive buffer that is sized by the rank's own count.

A run of an exchange waits until each of its peers has started it, so one that only
some ranks start is reported. So is a transfer that has no partner in any plan.

Wrong, since every rank sends first:

	world.Send(out, right, 0)
	world.Recv(in, left, 0)

Right:

	world.Sendrecv(out, right, 0, in, left, 0)

To see a finding happen, run the program on that many ranks with MPIVET_STRICT=1.`

// Analyzer reports sends and receives that wait for ever.
var Analyzer = engine.Register(engine.Check{
	Name:    name,
	Doc:     doc,
	Traits:  finding.Traits{NeedsCaller: true, Pairs: true, ExplainedBy: []string{"request", "argument", "buftype", "lifecycle", "collective", "scope"}},
	Observe: func() model.Observer { return &check{hung: map[uint64]bool{}} },
})
