package unit

import (
	"fmt"
	"slices"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/packages"

	"github.com/mpivet/mpivet/vet/internal/finding"
)

// LikelyCauses returns the findings of the checks that can run on a package with type
// errors, since stale wrappers, for one, show first as such errors.
func LikelyCauses(p *packages.Package, analyzers []*analysis.Analyzer) []finding.Finding {
	pkg := &loaded{fset: p.Fset, files: p.Syntax, types: p.Types, info: p.TypesInfo, sizes: p.TypesSizes}
	return likelyCauses(new(config), pkg, analyzers)
}

func likelyCauses(cfg *config, pkg *loaded, analyzers []*analysis.Analyzer) []finding.Finding {
	tolerant := slices.DeleteFunc(slices.Clone(analyzers), func(a *analysis.Analyzer) bool { return !a.RunDespiteErrors })
	// The type errors are what must be told, so a failure here can't replace them.
	findings, _ := analyze(cfg, pkg, new(summary), nil, tolerant)
	return findings
}

func (e CompileError) with(causes []finding.Finding) CompileError {
	for _, f := range causes {
		e = append(e, fmt.Sprintf("%s: %s (%s)", f.Start, f.Message, f.Check))
	}
	return e
}
