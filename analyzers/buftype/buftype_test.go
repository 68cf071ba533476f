package buftype_test

import (
	"os"
	"path/filepath"
	"testing"

	"golang.org/x/tools/go/analysis/analysistest"

	"github.com/mpivet/mpivet/analyzers/buftype"
	"github.com/mpivet/mpivet/internal/testenv"
)

func TestFixes(t *testing.T) {
	analysistest.RunWithSuggestedFixes(t, testenv.Root(), buftype.Analyzer, "./analyzers/buftype/testdata/fix")
}

func TestFixedCodeCompiles(t *testing.T) {
	fixed, err := os.ReadFile("testdata/fix/fix.go.golden")
	if err != nil {
		t.Fatal(err)
	}
	file := filepath.Join(t.TempDir(), "fix.go")
	if err := os.WriteFile(file, fixed, 0o666); err != nil {
		t.Fatal(err)
	}
	testenv.Go(t, testenv.Root(), "build", file)
}
