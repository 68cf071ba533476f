// Package stale defines the check for scopes whose generated wrappers are out of date.
package stale

import (
	"fmt"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/mpivet/mpivet/analyzers/internal/report"
	"github.com/mpivet/mpivet/internal/scopes"
)

const doc = `report scopes whose generated wrappers are missing or out of date

mpigen writes wrappers for each struct marked //mpi:scope, and records in them a
fingerprint of the struct, of its comments, and of every type that its fields
reach. This check computes the fingerprint again, and reports a scope that has
no wrappers or has changed since they were written, and wrappers whose scope is
gone. It also reports a misspelt tag or a type that can't travel, as mpigen would.

Most changes break the build, through a guard in the generated file. Some can't:
a new marshaler, a changed comment, a field of a type that the guard can't name.
The old wrappers would then go on sending the old form.

Wrong, if Report was added after the last run of go generate:

	//mpi:scope Halo
	type halo struct {
		Face   []float64 ` + "`mpi:\"message\"`" + `
		Report Summary   ` + "`mpi:\"message\"`" + `
	}

Right: keep this line in the package, and run go generate after each change.

	//go:generate go tool mpigen`

// Analyzer reports scopes whose generated wrappers are missing or out of date.
var Analyzer = &analysis.Analyzer{
	Name: "stale",
	Doc:  doc,
	URL:  report.URL("stale"),
	Run:  run,
	// A package with stale wrappers seldom compiles.
	RunDespiteErrors: true,
}

func run(pass *analysis.Pass) (any, error) {
	var findings []analysis.Diagnostic
	declared, faults := scopes.Read(pass.Fset, pass.Files, pass.Pkg, pass.TypesInfo)
	for _, fault := range faults {
		if !fault.Untyped { // the compiler reports those
			findings = append(findings, analysis.Diagnostic{Pos: fault.Pos, Message: fault.Message})
		}
	}
	var stamps []scopes.Stamp
	for _, file := range pass.Files {
		stamps = append(stamps, scopes.Stamps(file)...)
	}
	for _, s := range declared {
		findings = append(findings, outdated(s, stamps)...)
	}
	report.All(pass, append(findings, orphans(pass, stamps)...))
	return nil, nil
}

func outdated(s *scopes.Scope, stamps []scopes.Stamp) []analysis.Diagnostic {
	d := analysis.Diagnostic{Pos: s.Struct.Pos()}
	switch i := slices.IndexFunc(stamps, func(stamp scopes.Stamp) bool { return stamp.Name == s.Name }); {
	case i < 0:
		d.Message = fmt.Sprintf("scope %s has no generated wrappers; run go generate, with //go:generate go tool mpigen in the package", s.Name)
	case stamps[i].Fingerprint != s.Fingerprint():
		d.Message = fmt.Sprintf("scope %s, or a type that it sends, has changed since its wrappers were generated, so they are stale; run go generate", s.Name)
		d.Related = []analysis.RelatedInformation{{Pos: stamps[i].Pos, Message: "the stale wrappers are here"}}
	default:
		return nil
	}
	return []analysis.Diagnostic{d}
}

func orphans(pass *analysis.Pass, stamps []scopes.Stamp) []analysis.Diagnostic {
	if len(stamps) == 0 {
		return nil
	}
	var names []string
	for _, file := range pass.Files {
		if !scopes.Generated(file) {
			declared, _ := scopes.Declared(file)
			names = append(names, declared...)
		}
	}
	var findings []analysis.Diagnostic
	for _, stamp := range stamps {
		if !slices.Contains(names, stamp.Name) {
			findings = append(findings, analysis.Diagnostic{
				Pos:     stamp.Pos,
				Message: fmt.Sprintf("no struct is marked //mpi:scope %s any more, so its wrappers are stale; run mpigen to remove them", stamp.Name),
			})
		}
	}
	return findings
}
