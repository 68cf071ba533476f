// Package collective defines the check for collectives that ranks do not call alike.
package collective

import (
	"github.com/mpivet/mpivet/analyzers/internal/engine"
	"github.com/mpivet/mpivet/analyzers/internal/finding"
)

const name = "collective"

const doc = `report collectives that ranks do not call alike

All ranks of a communicator must call its collectives equally often, in the same
order, and with the same root, op and tag. This check reports a collective that
only some ranks reach, however deep in helpers, closures, interfaces and other
packages it lies, and names the condition that parts them. native.Handle is a
collective, and so is a C function that is given its result. So are NewExchange
and SplitHost, which is tried with one host and with two equal ones.

Ranks differ in Rank, in the messages that they get, in the results of Reduce,
Scan, Gather, Scatter and Alltoall, and in their clocks, random numbers, hosts,
map order, selects, and which files exist. They agree on Size, flags, arguments,
the environment, what they all read from one file, and the results of Bcast,
Allreduce, Allgather and Agree. A path that fails the job parts nobody: an error
that travels up, a panic, log.Fatal or Abort.

Wrong, since only rank 0 reaches the Allreduce inside Mean:

	if world.Rank() == 0 {
		mean, _ := stats.Mean(world, x)
		fmt.Println(mean)
	}

Right:

	mean, _ := stats.Mean(world, x)
	if world.Rank() == 0 {
		fmt.Println(mean)
	}

If you know that a value is the same on all ranks, say so above the statement
that computes it:

	//mpivet:uniform all ranks share this file system
	_, err := os.Stat(checkpoint)`

// Analyzer reports collectives that ranks do not call alike.
var Analyzer = engine.Register(engine.Check{
	Name:    name,
	Doc:     doc,
	Traits:  finding.Traits{AnySetting: true},
	Observe: newCheck,
})
