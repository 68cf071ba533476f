// Package unit checks one package on behalf of go vet.
//
// It speaks the protocol of x/tools' unitchecker, and like it passes types to importers
// along with the facts. Unlike it, it reads only the declarations of the standard library,
// tries code that asks for a newer Go than it was built with, and keeps go vet's cache
// from hiding findings: see [config.reports].
package unit

import (
	"archive/zip"
	"bytes"
	"errors"
	"io"
	"os"
	"runtime"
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

	// Standalone is set when mpivet itself reads the output, and picks from it.
	// Then every build of every package reports, under the name of that build.
	Standalone bool

	// The checks leave the faults of a downloaded module for its callers to meet.
	// These modules are checked as the user's own are.
	Own    []string
	OwnAll bool
}

// Run checks the package that configFile describes, and leaves its summary and its
// findings in the files named there. An error may be a [CompileError].
func Run(configFile string, analyzers []*analysis.Analyzer, opts Options) error {
	// The process is short and small, and replay makes much garbage. The untouched
	// block takes no memory, but puts off the first collection until the heap is 80 MiB.
	debug.SetGCPercent(400)
	defer runtime.KeepAlive(make([]byte, 16<<20))
	cfg, err := readConfig(configFile)
	if err != nil {
		return err
	}
	imports, err := readSummaries(cfg)
	if err != nil {
		return err
	}
	own := &summary{Traits: cfg.traits(imports)}
	if cfg.Module.Path != "" && (opts.OwnAll || slices.Contains(opts.Own, cfg.Module.Path) || !cfg.VetxOnly && !opts.Standalone) {
		cfg.Module.Version = ""
	}
	bystander := cfg.VetxOnly && !own.Traits.UsesRuntime && !cfg.editable()
	if bystander && cfg.Module.Path == "" { // the standard library
		return declare(cfg, own, imports)
	}
	reports := opts.Standalone || cfg.reports(own.Traits) || opts.OwnAll && !own.Traits.ForTest
	if opts.Fix {
		reports = !cfg.VetxOnly
	}
	if cfg.inRuntime() {
		if err := declare(cfg, own, imports); err != nil || !reports {
			return err
		}
		return report(cfg, own.Traits, nil, opts)
	}
	pkg, err := load(cfg, imports)
	switch problems, broken := errors.AsType[CompileError](err); {
	case broken && bystander:
		return declare(cfg, own, imports)
	case broken && pkg != nil && !opts.Standalone:
		return problems.with(likelyCauses(cfg, pkg, analyzers))
	case err != nil:
		return err
	}

	if !reports {
		analyzers = leadingToFacts(analyzers)
	}
	findings, err := analyze(cfg, pkg, own, imports, analyzers)
	if err != nil {
		return err
	}
	if err := own.write(cfg.VetxOutput, pkg); err != nil || !reports {
		return err
	}
	return report(cfg, own.Traits, findings, opts)
}

// report writes the findings, or their fixes, to the file that go vet prints.
func report(cfg *config, own traits, findings []finding.Finding, opts Options) (err error) {
	var out bytes.Buffer
	switch {
	case opts.Fix:
		err = writeFixes(&out, cfg, findings, opts.Diff)
	case opts.Standalone:
		err = finding.WriteVet(&out, finding.Build{Package: cfg.ImportPath, Variant: cfg.variant(own)}, findings)
	default:
		err = finding.WriteVet(&out, finding.Build{Package: cfg.ID}, findings)
	}
	if err != nil {
		return err
	}
	return os.WriteFile(cfg.Stdout, out.Bytes(), 0o666)
}

// declare writes a summary that has only the package's types.
func declare(cfg *config, own *summary, imports map[string]*summary) error {
	pkg, err := loadDeclarations(cfg, imports)
	if err != nil {
		return err
	}
	return own.write(cfg.VetxOutput, pkg)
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
