package analyzers_test

import (
	"fmt"
	"strings"
	"testing"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/analysistest"

	"github.com/mpivet/mpivet/analyzers/internal/engine"
	"github.com/mpivet/mpivet/internal/testenv"
	"github.com/mpivet/mpivet/vet"
)

// all runs every check, and spells each finding "check: message [line: note]…".
var all = &analysis.Analyzer{
	Name:     "all",
	Doc:      "run every check",
	Requires: []*analysis.Analyzer{engine.Analyzer},
	Run: func(pass *analysis.Pass) (any, error) {
		for _, check := range vet.Analyzers() {
			inner := *pass
			inner.Analyzer = check
			inner.Report = func(d analysis.Diagnostic) {
				var b strings.Builder
				fmt.Fprintf(&b, "%s: %s", check.Name, d.Message)
				for _, r := range d.Related {
					fmt.Fprintf(&b, " [%+d: %s]", pass.Fset.Position(r.Pos).Line-pass.Fset.Position(d.Pos).Line, r.Message)
				}
				d.Message = b.String()
				pass.Report(d)
			}
			if _, err := check.Run(&inner); err != nil {
				return nil, err
			}
		}
		return nil, nil
	},
}

// The corpus in the top-level testdata tests what is found. These test what is said.
func TestWording(t *testing.T) {
	analysistest.Run(t, testenv.Root(), all, "./analyzers/testdata/findings", "./analyzers/testdata/findings/lib", "./analyzers/testdata/directives",
		"./analyzers/testdata/scopes")
}
