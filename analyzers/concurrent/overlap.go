package concurrent

import (
	"fmt"

	"github.com/mpivet/mpivet/analyzers/internal/calls"
	"github.com/mpivet/mpivet/analyzers/internal/code"
	"github.com/mpivet/mpivet/analyzers/internal/finding"
	"github.com/mpivet/mpivet/analyzers/internal/model"
	"github.com/mpivet/mpivet/analyzers/internal/value"
)

// check counts each rank's collectives on each communicator, in the clocks of its goroutines.
type check struct {
	model.Deaf
	series map[*model.Member]series
}

type series struct {
	count int
	last  *model.Entry
}

func (c *check) Started(*model.Job) { c.series = map[*model.Member]series{} }

// Entering reports a collective that no synchronization orders after the rank's last one on its communicator.
func (c *check) Entering(t model.Thread, e *model.Entry) {
	m := e.Comm.Member
	s := c.series[m]
	last, ordered := s.last, t.Knows[m] == s.count
	c.series[m], t.Knows[m] = series{s.count + 1, e}, s.count+1
	// Under a lock, the order of two calls that are alike makes no difference.
	if ordered || t.Unsynced || e.Locked && last.Locked && e.At.Site == last.At.Site && e.Call.Kind == calls.Barrier && value.Same(e.Label, last.Label) {
		return
	}
	here, other := e, last
	if here.Thread.Spawn == nil {
		here, other = other, here
	}
	f := finding.Fault{Check: name, At: here.At, Keys: []*code.Place{here.At, other.At}, Message: fmt.Sprintf(
		"%s runs in a goroutine while %s may run in another on the same communicator, so ranks can order them differently "+
			"and pair the wrong calls; give each goroutine its own communicator from Dup", here.Call.Name, other.Call.Name)}
	f.Note(here.Thread.Spawn, "the goroutine starts here")
	f.Note(other.At, other.Call.Name+" is called here")
	t.Report(f)
	t.EndRun()
}
