// Package coverage defines the check that accounts for each call that communicates.
package coverage

import (
	"go/ast"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/mpivet/mpivet/analyzers/internal/engine"
	"github.com/mpivet/mpivet/analyzers/internal/report"
)

const doc = `show which MPI calls were not checked, with -coverage

The checks stay silent about what replay could not reach or could not pair. This
one is silent too, unless you ask it for those calls, and for why:

	mpivet -coverage ./...

A call counts as checked if some run has reached it and has matched it against
the other ranks' calls. That run may be of a program or a test that imports the
call's package, so name those too.`

// Analyzer gives each call that communicates a diagnostic, if its show flag is set.
// The category is "checked" or "unchecked".
var Analyzer = &analysis.Analyzer{
	Name:     "coverage",
	Doc:      doc,
	URL:      report.URL("coverage"),
	Requires: []*analysis.Analyzer{engine.Analyzer},
	Run:      run,
}

var show bool

func init() { Analyzer.Flags.BoolVar(&show, "show", false, "report whether each MPI call was checked") }

func run(pass *analysis.Pass) (any, error) {
	if !show {
		return nil, nil
	}
	result := engine.Of(pass)
	for _, call := range result.Calls {
		inGenerated := func(f *ast.File) bool { return f.FileStart <= call.Pos && call.Pos < f.FileEnd && isScopeFile(pass, f) }
		switch {
		case slices.ContainsFunc(pass.Files, inGenerated):
		case call.Lacks == "":
			pass.Report(analysis.Diagnostic{Pos: call.Pos, Category: "checked", Message: "checked"})
		default:
			pass.Report(analysis.Diagnostic{Pos: call.Pos, End: call.End, Category: "unchecked", Message: call.Name + " is not checked: " + call.Lacks})
		}
	}
	for _, at := range result.Checked {
		if at.Pkg == pass.Pkg.Path() || strings.HasSuffix(at.File, generatedSuffix) {
			continue
		}
		if pos := engine.Locate(pass, at); pos.IsValid() {
			pass.Report(analysis.Diagnostic{Pos: pos, Category: "checked", Message: "checked"})
		}
	}
	return nil, nil
}

const generatedSuffix = "_mpi.go"

func isScopeFile(pass *analysis.Pass, f *ast.File) bool {
	return ast.IsGenerated(f) && strings.HasSuffix(pass.Fset.File(f.FileStart).Name(), generatedSuffix)
}
