// Package report delivers a check's findings, less those that the user ignores.
package report

import (
	"cmp"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/mpivet/mpivet/analyzers/internal/comment"
)

// URL returns the address of a check's page.
func URL(check string) string {
	return "https://github.com/mpivet/mpivet/blob/main/docs/checks/" + check + ".md"
}

// All reports what Sift leaves of the findings. A check calls it once for each package, even with no findings.
func All(pass *analysis.Pass, findings []analysis.Diagnostic) {
	for _, d := range Sift(pass, findings, func(*comment.Directive) bool { return false }) {
		pass.Report(d)
	}
}

// Sift returns the findings of the pass's check in source order. It leaves out those under an
// //mpivet:ignore for the check, and adds one for each such directive that covers none and can't be needed.
func Sift(pass *analysis.Pass, findings []analysis.Diagnostic, mayBeNeeded func(*comment.Directive) bool) []analysis.Diagnostic {
	var ignores []*comment.Directive
	for _, d := range comment.Directives(pass.Fset, pass.Files) {
		// An ignore with no reason has no effect; the directive check reports it.
		if d.Verb == comment.Ignore && len(d.Words) > 1 && d.Words[0] == pass.Analyzer.Name {
			ignores = append(ignores, d)
		}
	}
	used := map[*comment.Directive]bool{}
	findings = slices.DeleteFunc(slices.Clone(findings), func(f analysis.Diagnostic) bool {
		ignored := false
		for _, d := range ignores {
			if d.Covers(pass.Fset, f.Pos) {
				used[d], ignored = true, true
			}
		}
		return ignored
	})
	for _, d := range ignores {
		if !used[d] && !mayBeNeeded(d) {
			findings = append(findings, analysis.Diagnostic{
				Pos: d.Pos(), End: d.End(),
				Message: "unused //mpivet:ignore: " + pass.Analyzer.Name +
					" finds nothing here, so it would only hide a later mistake; remove it",
			})
		}
	}
	slices.SortStableFunc(findings, func(a, b analysis.Diagnostic) int {
		p, q := pass.Fset.Position(a.Pos), pass.Fset.Position(b.Pos)
		return cmp.Or(cmp.Compare(p.Filename, q.Filename), cmp.Compare(p.Offset, q.Offset))
	})
	return findings
}
