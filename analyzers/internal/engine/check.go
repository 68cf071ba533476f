package engine

import (
	"go/token"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/mpivet/mpivet/analyzers/internal/comment"
	"github.com/mpivet/mpivet/analyzers/internal/explore"
	"github.com/mpivet/mpivet/analyzers/internal/finding"
	"github.com/mpivet/mpivet/analyzers/internal/model"
	"github.com/mpivet/mpivet/analyzers/internal/report"
)

// A Check is a kind of mistake that replay can show.
type Check struct {
	Name, Doc string
	finding.Traits
	// Observe returns the observer of one package's jobs.
	Observe func() model.Observer
	// Finish, if set, adds to the findings what takes the package's syntax: fixes,
	// and mistakes that are plain without replay.
	Finish func(*analysis.Pass, []analysis.Diagnostic) []analysis.Diagnostic
}

// checks are those that are linked in. One replay serves them all.
var checks []explore.Check

// Register adds a check to replay, and returns its analyzer. It is for a package's initializers.
func Register(c Check) *analysis.Analyzer {
	checks = append(checks, explore.Check{Name: c.Name, Traits: c.Traits, Observe: c.Observe})
	return &analysis.Analyzer{
		Name: c.Name, Doc: c.Doc, URL: report.URL(c.Name),
		Requires: []*analysis.Analyzer{Analyzer},
		Run: func(pass *analysis.Pass) (any, error) {
			c.run(pass)
			return nil, nil
		},
	}
}

// Names returns the names of the registered checks.
func Names() []string {
	var names []string
	for _, c := range checks {
		names = append(names, c.Name)
	}
	slices.Sort(names)
	return names
}

// Merge returns the findings, and those of more that are at other places.
func Merge(findings, more []analysis.Diagnostic) []analysis.Diagnostic {
	for _, d := range more {
		if !slices.ContainsFunc(findings, func(other analysis.Diagnostic) bool { return other.Pos == d.Pos }) {
			findings = append(findings, d)
		}
	}
	return findings
}

func (c *Check) run(pass *analysis.Pass) {
	type key struct {
		pos     token.Pos
		message string
	}
	var found []analysis.Diagnostic
	remote := map[key]finding.Finding{}
	for _, f := range Of(pass).Findings {
		if f.Check == c.Name {
			found = append(found, f.Diagnostic)
			if f.Elsewhere != nil {
				remote[key{f.Pos, f.Message}] = f
			}
		}
	}
	if c.Finish != nil {
		found = c.Finish(pass, found)
	}
	for _, d := range report.Sift(pass, found, func(d *comment.Directive) bool { return mayBeNeeded(pass, d) }) {
		if f, ok := remote[key{d.Pos, d.Message}]; ok {
			d = relocate(pass, f)
		}
		pass.Report(d)
	}
}
