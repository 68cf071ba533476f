package gen_test

import (
	"os"
	"testing"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/checker"
	"golang.org/x/tools/go/packages"

	"github.com/mpivet/mpivet/analyzers/stale"
	"github.com/mpivet/mpivet/internal/testenv"
)

// The first release of mpigen wrote testdata/released/scopes_mpi.go. Files like it are in
// users' trees, so it is never generated again: it must go on working, and not count as stale.
func TestReleasedOutput(t *testing.T) {
	t.Parallel()
	testenv.Go(t, ".", "test", "-vet=off", "./testdata/released")

	pkgs, err := packages.Load(&packages.Config{Mode: packages.LoadSyntax}, "./testdata/released")
	if err != nil || packages.PrintErrors(pkgs) > 0 {
		t.Fatal("the package does not load:", err)
	}
	graph, err := checker.Analyze([]*analysis.Analyzer{stale.Analyzer}, pkgs, nil)
	if err != nil {
		t.Fatal(err)
	}
	if root := graph.Roots[0]; root.Err != nil || root.Diagnostics != nil {
		graph.PrintText(os.Stderr, 0)
		t.Error("the stale check is not silent")
	}
}
