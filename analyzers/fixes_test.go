package analyzers_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/tools/go/analysis/analysistest"

	"github.com/mpivet/mpivet/internal/testenv"
)

func TestFixes(t *testing.T) {
	var folders []string
	for _, golden := range goldenFiles(t) {
		folders = append(folders, "./analyzers/"+filepath.ToSlash(filepath.Dir(golden)))
	}
	for _, result := range analysistest.RunWithSuggestedFixes(t, testenv.Root(), all, append(folders, "./analyzers/testdata/fixes/none")...) {
		for _, d := range result.Action.Diagnostics {
			if pkg := result.Action.Package; (len(d.SuggestedFixes) == 0) != strings.HasSuffix(pkg.PkgPath, "/none") {
				t.Errorf("%v has %d fixes", pkg.Fset.Position(d.Pos), len(d.SuggestedFixes))
			}
		}
	}
}

func TestFixedCodeIsSilent(t *testing.T) {
	dir := testenv.Module(t, "fixed", "")
	for _, golden := range goldenFiles(t) {
		text, err := os.ReadFile(golden)
		if err != nil {
			t.Fatal(err)
		}
		folder := filepath.Join(dir, filepath.Base(filepath.Dir(golden)))
		if err := os.Mkdir(folder, 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(filepath.Join(folder, "fixed.go"), regexp.MustCompile("// want.*").ReplaceAll(text, nil), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	analysistest.Run(t, dir, all, "./...")
}

func goldenFiles(t *testing.T) []string {
	files, err := filepath.Glob("testdata/fixes/*/*.go.golden")
	if err != nil || len(files) == 0 {
		t.Fatalf("found %d golden files: %v", len(files), err)
	}
	return files
}
