package analyzers_test

import (
	"go/build"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/mpivet/mpivet/internal/testenv"
)

const prefix = testenv.ModulePath + "/analyzers/"

// imports returns the packages under analyzers that the one in dir imports.
func imports(t *testing.T, dir string) (own []string) {
	pkg, err := build.ImportDir(dir, 0)
	if err != nil {
		t.Fatal(err)
	}
	for _, path := range pkg.Imports {
		if rest, ok := strings.CutPrefix(path, prefix); ok {
			own = append(own, rest)
		}
	}
	return own
}

func TestLayers(t *testing.T) {
	for pkg, allowed := range map[string]string{
		"value":     "ident code",
		"belief":    "ident code value",
		"memory":    "ident code value",
		"plan":      "ident code value belief",
		"hunch":     "code value belief plan",
		"trail":     "code value hunch",
		"formula":   "ident code value",
		"interp":    "ident code value belief memory plan hunch trail formula",
		"view":      "code value memory interp",
		"reduction": "ident code value belief interp",
		"finding":   "ident code",
		"stdlib":    "ident code value memory interp calls",
		"reach":     "code calls",
		"model":     "ident code value belief memory plan hunch interp view reduction reach calls finding",
		"census":    "ident code value calls reach model",
	} {
		for _, path := range imports(t, filepath.Join("internal", pkg)) {
			if !slices.Contains(strings.Fields(allowed), strings.TrimPrefix(path, "internal/")) {
				t.Errorf("%s imports %s", pkg, path)
			}
		}
	}
}

func TestChecksStandAlone(t *testing.T) {
	entries, err := os.ReadDir(".")
	if err != nil {
		t.Fatal(err)
	}
	for _, e := range entries {
		if !e.IsDir() || e.Name() == "internal" || e.Name() == "testdata" {
			continue
		}
		for _, path := range imports(t, e.Name()) {
			if !strings.HasPrefix(path, "internal/") {
				t.Errorf("the check %s imports the check %s", e.Name(), path)
			}
		}
	}
}
