package unit

import (
	"fmt"
	"os"
	"runtime/debug"

	"golang.org/x/tools/go/analysis"

	"github.com/mpivet/mpivet/vet/internal/finding"
)

// An analysisRun runs analyzers on one package, each once and after those that it requires.
// It needs no goroutines, because the go command already runs packages side by side.
type analysisRun struct {
	cfg         *config
	pkg         *loaded
	facts       *factSet
	results     map[*analysis.Analyzer]any
	diagnostics map[*analysis.Analyzer][]analysis.Diagnostic
}

func analyze(cfg *config, pkg *loaded, facts *factSet, analyzers []*analysis.Analyzer) ([]finding.Finding, error) {
	r := &analysisRun{cfg, pkg, facts, map[*analysis.Analyzer]any{}, map[*analysis.Analyzer][]analysis.Diagnostic{}}
	var findings []finding.Finding
	for _, a := range analyzers {
		if err := r.run(a); err != nil {
			return nil, fmt.Errorf("internal error in check %s (-%[1]s=false skips it): %w", a.Name, err)
		}
		for _, d := range r.diagnostics[a] {
			findings = append(findings, finding.New(pkg.fset, cfg.ID, a.Name, d))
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

func (r *analysisRun) newPass(a *analysis.Analyzer) *analysis.Pass {
	pass := &analysis.Pass{
		Analyzer:     a,
		Fset:         r.pkg.fset,
		Files:        r.pkg.files,
		OtherFiles:   r.cfg.NonGoFiles,
		IgnoredFiles: r.cfg.IgnoredFiles,
		Pkg:          r.pkg.types,
		TypesInfo:    r.pkg.info,
		TypesSizes:   r.pkg.sizes,
		Module:       &analysis.Module{Path: r.cfg.ModulePath, Version: r.cfg.ModuleVersion, GoVersion: r.cfg.GoVersion},
		ResultOf:     map[*analysis.Analyzer]any{},
		ReadFile:     os.ReadFile,
		Report:       func(d analysis.Diagnostic) { r.diagnostics[a] = append(r.diagnostics[a], d) },
	}
	r.facts.serve(pass)
	return pass
}
