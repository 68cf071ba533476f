// Package budget defines the check that shows where replay gave up.
package budget

import (
	"golang.org/x/tools/go/analysis"

	"github.com/mpivet/mpivet/analyzers/internal/engine"
	"github.com/mpivet/mpivet/analyzers/internal/report"
)

const doc = `show where replay ran out of budget, with -budget.show

The checks replay a program within a budget of steps, runs and nested calls, and
stay silent about what lies beyond it. This check is silent too, unless you ask
it to show those places, say because a fault went unreported:

	mpivet -budget.show ./...

With -budget.everywhere, packages that do not depend on the runtime are replayed
too. That finds nothing in them; it tests mpivet itself on any Go code.`

// Analyzer shows where replay ran out of budget, if its show flag is set.
var Analyzer = &analysis.Analyzer{
	Name:     "budget",
	Doc:      doc,
	URL:      report.URL("budget"),
	Requires: []*analysis.Analyzer{engine.Analyzer},
	Run:      run,
}

var show bool

func init() {
	Analyzer.Flags.BoolVar(&show, "show", false, "report where replay ran out of budget")
	Analyzer.Flags.BoolVar(&engine.Everywhere, "everywhere", false, "also replay packages that do not depend on the runtime")
}

func run(pass *analysis.Pass) (any, error) {
	if show {
		for _, d := range engine.Of(pass).Limits {
			d.Message = "replay stopped short here: " + d.Message
			pass.Report(d)
		}
	}
	return nil, nil
}
