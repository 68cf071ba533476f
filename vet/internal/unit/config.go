package unit

import (
	"encoding/json"
	"fmt"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/unitchecker"

	"github.com/mpivet/mpivet/internal/origin"
	"github.com/mpivet/mpivet/internal/version"
	"github.com/mpivet/mpivet/vet/internal/finding"
)

const runtimePackage = version.Module + "/runtime/mpi"

// A config is the go command's description of one package.
type config struct {
	unitchecker.Config
	dir string
}

func readConfig(file string) (*config, error) {
	data, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	cfg := new(config)
	if err := json.Unmarshal(data, cfg); err != nil {
		return nil, fmt.Errorf("%s is not from go vet: %w", file, err)
	}
	if cfg.Module == nil { // as under Go 1.26
		cfg.Module = &analysis.Module{Path: cfg.ModulePath, Version: cfg.ModuleVersion, GoVersion: cfg.GoVersion}
	}
	if cfg.Stdout == "" || cfg.VetxOutput == "" {
		return nil, fmt.Errorf("%s names no output files; mpivet needs the go vet of Go 1.26 or later", file)
	}
	cfg.dir, err = os.Getwd() // the tool is run in the package's folder
	return cfg, err
}

// traits returns the package's own, and those that it has from its imports.
func (c *config) traits(imports map[string]*summary) traits {
	t := traits{UsesRuntime: c.ImportPath == runtimePackage, ForTest: c.holdsTests()}
	for _, s := range imports {
		t.UsesRuntime = t.UsesRuntime || s.Traits.UsesRuntime
		t.ForTest = t.ForTest || s.Traits.ForTest
	}
	return t
}

// variant tells which of its builds go vet has asked about.
func (c *config) variant(t traits) finding.Variant {
	switch {
	case c.holdsTests():
		return finding.WithTests
	case t.ForTest:
		return finding.ForOtherTests
	}
	return finding.Plain
}

func (c *config) holdsTests() bool {
	return slices.ContainsFunc(c.GoFiles, func(file string) bool { return strings.HasSuffix(file, "_test.go") })
}

// editable reports whether the package is the user's own: in a main module,
// or in a folder that a replace directive names.
func (c *config) editable() bool {
	if c.Module.Version == "" {
		return c.Module.Path != ""
	}
	return c.Module.Path != version.Module && !origin.Downloaded(c.ImportPath, c.dir)
}

// reports tells whether to print the package's findings under go vet.
//
// Go 1.26 caches a tool's output under a key that leaves out whether the package was named
// or only a dependency, so silence about a dependency would be replayed when it is named
// later. The user's own packages therefore always report, but not in the builds that
// can never be named, where each finding would be a repeat: the one without a package's
// tests, and those made for another package's tests.
func (c *config) reports(t traits) bool {
	return !c.VetxOnly || c.editable() && !t.ForTest && !c.hasTests()
}

// hasTests reports whether the folder has test files of this very package.
func (c *config) hasTests() bool {
	entries, _ := os.ReadDir(c.dir) // on failure, err on the side of reporting
	return slices.ContainsFunc(entries, func(entry os.DirEntry) bool {
		name := entry.Name()
		file := filepath.Join(c.dir, name)
		if !strings.HasSuffix(name, "_test.go") || name[0] == '_' || name[0] == '.' || slices.Contains(c.IgnoredFiles, file) {
			return false
		}
		clause, err := parser.ParseFile(token.NewFileSet(), file, nil, parser.PackageClauseOnly)
		return err == nil && !strings.HasSuffix(clause.Name.Name, "_test")
	})
}
