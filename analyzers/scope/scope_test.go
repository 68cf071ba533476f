package scope_test

import (
	"testing"

	"golang.org/x/tools/go/analysis/analysistest"

	"github.com/mpivet/mpivet/analyzers/scope"
	"github.com/mpivet/mpivet/internal/testenv"
)

// What takes replay is tested with the other checks, in analyzers/testdata/scopes.
func TestWithoutReplay(t *testing.T) {
	analysistest.RunWithSuggestedFixes(t, testenv.Root(), scope.Analyzer, "./analyzers/scope/testdata/fix", "./analyzers/scope/testdata/unreached")
}
