package model

import (
	"slices"

	"github.com/mpivet/mpivet/analyzers/internal/calls"
	"github.com/mpivet/mpivet/analyzers/internal/interp"
	"github.com/mpivet/mpivet/analyzers/internal/reduction"
	"github.com/mpivet/mpivet/analyzers/internal/value"
)

// Ranks share out work by adding to a counter in a window. Replay lets them draw in the order in which it
// runs them, as a real job may, since guesses would not add up to the work that there is.

// counters holds the elements of a window that have only ever been added to.
type counters struct {
	counts map[[2]int64]int64 // by target and offset
	spoilt bool               // the program may have written to the window otherwise
}

func (c *counters) spoilCounters() { c.spoilt = true }

// drawTicket returns the result of an access that adds a constant to a counter, if replay knows it.
func (t Thread) drawTicket(a *Access) (ticket value.Value, known bool) {
	c := &a.Comm.counters
	op, _ := a.Arg(calls.Op).P.(*reduction.Op)
	if a.Call.Kind != calls.Atomic || op == nil || op.Name != "Sum" || !value.AllInts(a.Args[1], a.Target.Rank, a.Offset) || a.Args[1].N <= 0 {
		c.spoilt = c.spoilt || a.Writes
		return ticket, false
	}
	if c.spoilt || !a.Window.Joint || a.Comm.opaque() || slices.ContainsFunc(t.Procs, func(k *interp.Process) bool { return k.Cuts > 0 }) {
		return ticket, false
	}
	if c.counts == nil {
		c.counts = map[[2]int64]int64{}
	}
	at := [2]int64{a.Target.Rank.N, a.Offset.N}
	ticket = value.Int(c.counts[at]).Because(&value.Origin{What: "which rank comes first to a counter", At: a.At})
	c.counts[at] += a.Args[1].N
	return ticket, true
}
