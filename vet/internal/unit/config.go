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

	"golang.org/x/tools/go/analysis/unitchecker"

	"github.com/mpivet/mpivet/internal/origin"
	"github.com/mpivet/mpivet/internal/version"
)

const runtimePackage = version.Module + "/runtime/mpi"

// A config is the go command's description of one package.
type config unitchecker.Config

func readConfig(file string) (*config, error) {
	data, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	cfg := new(config)
	if err := json.Unmarshal(data, cfg); err != nil {
		return nil, fmt.Errorf("%s is not from go vet: %w", file, err)
	}
	if cfg.Module != nil {
		cfg.ModulePath, cfg.ModuleVersion = cfg.Module.Path, cfg.Module.Version
	}
	if cfg.Stdout == "" || cfg.VetxOutput == "" {
		return nil, fmt.Errorf("%s names no output files; mpivet needs the go vet of Go 1.26 or later", file)
	}
	return cfg, nil
}

// usesRuntime reports whether the package is the runtime or depends on it, however indirectly.
func (c *config) usesRuntime() (bool, error) {
	if c.ImportPath == runtimePackage {
		return true, nil
	}
	for _, file := range c.PackageVetx {
		if uses, err := readUsesRuntime(file); uses || err != nil {
			return uses, err
		}
	}
	return false, nil
}

// editable reports whether the package is the user's own: in a main module,
// or in a folder that a replace directive names.
func (c *config) editable() bool {
	if c.ModuleVersion == "" {
		return c.ModulePath != ""
	}
	return c.ModulePath != version.Module && !origin.Downloaded(c.ImportPath, c.Dir)
}

// reports tells whether to print the package's findings.
//
// The go command caches a tool's output under a key that leaves out whether the package
// was named or only a dependency, so silence about a dependency would be replayed when
// it is named later. The user's own packages therefore always report. The exception is
// a package without its tests: naming it checks it with them, which has another key,
// and to report both would print each finding twice.
func (c *config) reports() bool {
	return !c.VetxOnly || c.editable() && !c.hasTests()
}

// hasTests reports whether the folder has test files of this very package.
func (c *config) hasTests() bool {
	entries, _ := os.ReadDir(c.Dir) // on failure, err on the side of reporting
	return slices.ContainsFunc(entries, func(entry os.DirEntry) bool {
		name := entry.Name()
		file := filepath.Join(c.Dir, name)
		if !strings.HasSuffix(name, "_test.go") || name[0] == '_' || name[0] == '.' || slices.Contains(c.IgnoredFiles, file) {
			return false
		}
		clause, err := parser.ParseFile(token.NewFileSet(), file, nil, parser.PackageClauseOnly)
		return err == nil && !strings.HasSuffix(clause.Name.Name, "_test")
	})
}
