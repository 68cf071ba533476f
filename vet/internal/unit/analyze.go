package unit

import (
	"fmt"
	"go/types"
	"os"
	"runtime/debug"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/mpivet/mpivet/vet/internal/finding"
)

// An analysisRun runs analyzers on one package, each once and after those that it requires.
// It needs no goroutines, because the go command already runs packages side by side.
type analysisRun struct {
	cfg         *config
	pkg         *loaded
	own         *summary
	imports     map[string]*summary
	results     map[*analysis.Analyzer]any
	diagnostics map[*analysis.Analyzer][]analysis.Diagnostic
}

// analyze leaves the package's facts in own.
func analyze(cfg *config, pkg *loaded, own *summary, imports map[string]*summary, analyzers []*analysis.Analyzer) ([]finding.Finding, error) {
	r := &analysisRun{cfg, pkg, own, imports, map[*analysis.Analyzer]any{}, map[*analysis.Analyzer][]analysis.Diagnostic{}}
	var findings []finding.Finding
	for _, a := range analyzers {
		if err := r.run(a); err != nil {
			return nil, fmt.Errorf("internal error in check %s (-%[1]s=false skips it): %w", a.Name, err)
		}
		for _, d := range r.diagnostics[a] {
			findings = append(findings, finding.New(pkg.fset, pkg.digests, a.Name, d))
		}
	}
	return finding.Sorted(findings), nil
}

func (r *analysisRun) run(a *analysis.Analyzer) (err error) {
	if _, done := r.results[a]; done {
		return nil
	}
	pass := r.newPass(a)
	for _, required := range a.Requires {
		if err := r.run(required); err != nil {
			return err
		}
		pass.ResultOf[required] = r.results[required]
	}
	defer func() {
		if p := recover(); p != nil {
			err = fmt.Errorf("panic: %v\n%s", p, debug.Stack())
		}
	}()
	r.results[a], err = a.Run(pass)
	return err
}

// newPass serves only the facts of packages, and of direct imports only. The checks use no others.
func (r *analysisRun) newPass(a *analysis.Analyzer) *analysis.Pass {
	return &analysis.Pass{
		Analyzer:          a,
		Fset:              r.pkg.fset,
		Files:             r.pkg.files,
		OtherFiles:        r.cfg.NonGoFiles,
		IgnoredFiles:      r.cfg.IgnoredFiles,
		Pkg:               r.pkg.types,
		TypesInfo:         r.pkg.info,
		TypesSizes:        r.pkg.sizes,
		Module:            r.cfg.Module,
		ResultOf:          map[*analysis.Analyzer]any{},
		ReadFile:          os.ReadFile,
		Report:            func(d analysis.Diagnostic) { r.diagnostics[a] = append(r.diagnostics[a], d) },
		ExportPackageFact: r.own.setFact,
		ImportPackageFact: func(pkg *types.Package, into analysis.Fact) bool {
			s := r.imports[pkg.Path()]
			if pkg == r.pkg.types {
				s = r.own
			}
			return s != nil && s.fact(into)
		},
	}
}

// leadingToFacts returns the analyzers that importers may need.
func leadingToFacts(analyzers []*analysis.Analyzer) []*analysis.Analyzer {
	return slices.DeleteFunc(slices.Clone(analyzers), func(a *analysis.Analyzer) bool {
		return len(a.FactTypes) == 0 && len(leadingToFacts(a.Requires)) == 0
	})
}
