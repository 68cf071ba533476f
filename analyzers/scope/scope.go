// Package scope defines the check for data that the wrappers of a generated scope lose.
package scope

import (
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/mpivet/mpivet/analyzers/internal/code"
	"github.com/mpivet/mpivet/analyzers/internal/engine"
	"github.com/mpivet/mpivet/analyzers/internal/model"
)

const name = "scope"

const doc = `report results and messages that a generated scope's caller loses

The wrappers that mpigen writes rule out most mistakes. This check reports four
that still compile:

  - The result of a collective is dropped by every rank that it is for. The fix
    calls the Into form. A root that drops its own copy is fine, and so is a
    reduction or a gather whose argument the program has no further use for.
  - A type switch on what Recv returns has no default, and no case for a field
    that reaches it.
  - Receives of two fields race, as a worker's of Task and Stop, and the loser is
    given up. Fields keep no order among themselves, so Stop overtakes the tasks.
  - A generic scope, or a function that makes one, gets a type argument that
    can't travel.

Wrong, since only the result carries root's weights:

	_, err := s.BcastWeights(w, 0)

Right:

	err := s.BcastWeightsInto(w, 0)

Wrong, since Stop may come first while tasks are waiting:

	i, _, err := mpi.WaitAny(f.IrecvStop(&none, 0), f.IrecvTask(&task, 0))

Right:

	message, _, err := f.Recv(0)
	switch m := message.(type) {
	case FarmTask:
		...
	case FarmStop:
		...
	}`

// Analyzer reports results and messages that a generated scope's caller loses.
var Analyzer = engine.Register(engine.Check{
	Name:    name,
	Doc:     doc,
	Observe: func() model.Observer { return new(check) },
	Finish:  finish,
})

// check holds its faults until an entry is explored, since any of its jobs may clear them.
type check struct {
	model.Deaf
	drops
	misses
	races
}

func (c *check) Started(*model.Job) { c.races = newRaces() }

func (c *check) Completed(t model.Thread, q *model.Request) {
	if q.Entry != nil {
		c.drops.note(t, q.Entry)
	}
}

func (c *check) Explored(*code.Func, bool) {
	c.drops.report()
	c.misses.report()
}

func finish(pass *analysis.Pass, findings []analysis.Diagnostic) []analysis.Diagnostic {
	if !engine.Of(pass).Communicates {
		return findings
	}
	sites := slices.Collect(wrapperSites(pass))
	findings = engine.Merge(findings, slices.Concat(droppedEverywhere(pass, sites), neverHandled(pass, sites), unfitArguments(pass)))
	var kept []analysis.Diagnostic
	for _, f := range findings {
		if i := slices.IndexFunc(sites, func(s site) bool { return s.Expr.Pos() == f.Pos && s.drop != nil && returnsResult(s.Call) }); i >= 0 {
			if !misleads(pass, sites[i]) {
				continue
			}
			f.SuggestedFixes = intoFix(pass, sites[i])
		}
		kept = append(kept, f)
	}
	return kept
}
