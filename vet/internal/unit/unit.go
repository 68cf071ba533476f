// Package unit checks one package on behalf of go vet.
//
// The go command runs a vet tool on every dependency of the packages that the user
// names, so that facts can flow upwards. The unitchecker package of x/tools must then
// parse and type-check them all, the standard library included, because it passes types
// along with the facts. This driver speaks the same protocol but takes types from the
// compiler's export data, so it never opens a dependency that can't concern MPI.
//
// It also keeps go vet's cache from hiding findings: see [config.reports].
package unit

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/mpivet/mpivet/vet/internal/finding"
	"github.com/mpivet/mpivet/vet/internal/fix"
)

// Options are the flags that go vet passes on.
type Options struct {
	Fix  bool // apply fixes in place of reporting
	Diff bool // with Fix, print the changes in place of making them
	All  bool // report on every package that is checked, named or not

	// The checks leave the faults of a downloaded module for its callers to meet.
	// These modules are checked as the user's own are.
	Own    []string
	OwnAll bool
}

// Run checks the package that configFile describes, and leaves its facts and its
// findings in the files named there. An error may be a [CompileError].
func Run(configFile string, analyzers []*analysis.Analyzer, opts Options) error {
	debug.SetGCPercent(400) // the process is short and small, and replay makes much garbage
	cfg, err := readConfig(configFile)
	if err != nil {
		return err
	}
	usesRuntime, err := cfg.usesRuntime()
	if err != nil {
		return err
	}
	if !usesRuntime && cfg.VetxOnly && !cfg.editable() {
		return os.WriteFile(cfg.VetxOutput, nil, 0o666)
	}
	reports := opts.All || cfg.reports()
	if opts.OwnAll || slices.Contains(opts.Own, cfg.ModulePath) {
		cfg.ModuleVersion = ""
	}
	findings, err := check(cfg, analyzers, usesRuntime)
	if err != nil || !reports {
		return err
	}
	var out bytes.Buffer
	if opts.Fix {
		err = writeFixes(&out, cfg, findings, opts.Diff)
	} else {
		err = finding.WriteVet(&out, findings)
	}
	if err != nil {
		return err
	}
	return os.WriteFile(cfg.Stdout, out.Bytes(), 0o666)
}

func check(cfg *config, analyzers []*analysis.Analyzer, usesRuntime bool) ([]finding.Finding, error) {
	pkg, err := load(cfg)
	if problems, ok := errors.AsType[CompileError](err); ok && pkg != nil {
		return nil, append(problems, likelyCauses(cfg, pkg, analyzers)...)
	} else if err != nil {
		return nil, err
	}
	facts, err := readFacts(pkg.types, cfg.PackageVetx, analyzers)
	if err != nil {
		return nil, err
	}
	findings, err := analyze(cfg, pkg, facts, analyzers)
	if err != nil {
		return nil, err
	}
	return findings, facts.write(cfg.VetxOutput, usesRuntime)
}

// likelyCauses returns the findings of the checks that can run on a package
// with type errors, since stale wrappers, for one, show first as such errors.
func likelyCauses(cfg *config, pkg *loaded, analyzers []*analysis.Analyzer) (lines []string) {
	tolerant := slices.DeleteFunc(slices.Clone(analyzers), func(a *analysis.Analyzer) bool { return !a.RunDespiteErrors })
	// The type errors are what must be told, so a failure here can't replace them.
	findings, _ := analyze(cfg, pkg, newFactSet(pkg.types), tolerant)
	for _, f := range findings {
		lines = append(lines, fmt.Sprintf("%s: %s (%s)", f.Start, f.Message, f.Check))
	}
	return lines
}

// writeFixes prints diffs, or hands the fixed files to the go command, which
// puts them in place once nothing is reading the old ones.
func writeFixes(stdout io.Writer, cfg *config, findings []finding.Finding, diff bool) error {
	changes, _, err := fix.Plan(findings)
	if err != nil {
		return err
	}
	if diff {
		for _, c := range changes {
			if _, err := io.WriteString(stdout, c.Diff(c.File)); err != nil {
				return err
			}
		}
		return nil
	}
	if cfg.FixArchive == "" {
		return nil // only a dependency
	}
	var archive bytes.Buffer
	zipper := zip.NewWriter(&archive)
	for _, c := range changes {
		w, err := zipper.Create(c.File)
		if err != nil {
			return err
		}
		if _, err := io.WriteString(w, c.New); err != nil {
			return err
		}
	}
	return errors.Join(zipper.Close(), os.WriteFile(cfg.FixArchive, archive.Bytes(), 0o666))
}
