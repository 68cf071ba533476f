// Package directive defines the check for //mpivet: comments that have no effect.
package directive

import (
	"fmt"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/mpivet/mpivet/analyzers/internal/comment"
	"github.com/mpivet/mpivet/analyzers/internal/engine"
	"github.com/mpivet/mpivet/analyzers/internal/report"
)

const doc = `report //mpivet: comments that have no effect

There are two directives. Each is about the statement or declaration that starts
on its own line, or else on the next line of code.

//mpivet:ignore CHECK REASON hides that check's findings there. The check itself
reports an ignore that hides nothing.

//mpivet:uniform REASON declares that what the statement computes is the same on
all ranks. On an if, a for or a switch it covers the head; on a function, all of
it. The reason may be left out.

This check reports an unknown directive, an ignore with an unknown check or no
reason, and a directive that is about no code.

Wrong:

	//mpivet:ignore deadlock

Right:

	//mpivet:ignore deadlock the peer is another program`

// Analyzer reports //mpivet: comments that have no effect.
var Analyzer = &analysis.Analyzer{
	Name:             "directive",
	Doc:              doc,
	URL:              report.URL("directive"),
	Run:              run,
	RunDespiteErrors: true,
}

// ignorable names the checks that honour an ignore.
func ignorable() []string { return append(engine.Names(), "stale") }

func run(pass *analysis.Pass) (any, error) {
	for _, d := range comment.Directives(pass.Fset, pass.Files) {
		if message := problem(d); message != "" {
			pass.ReportRangef(d, "%s", message)
		}
	}
	return nil, nil
}

func problem(d *comment.Directive) string {
	switch {
	case d.Verb == comment.Uniform && d.Node == nil:
		return "//mpivet:uniform is about no statement, so it has no effect; put it on or above the one that computes the value"
	case d.Verb == comment.Uniform:
	case d.Verb != comment.Ignore:
		return fmt.Sprintf("unknown directive //mpivet:%s has no effect; use //mpivet:ignore or //mpivet:uniform", d.Verb)
	case len(d.Words) == 0:
		return "//mpivet:ignore names no check, so it has no effect; write //mpivet:ignore CHECK REASON"
	case !slices.Contains(ignorable(), d.Words[0]):
		return fmt.Sprintf("//mpivet:ignore names the unknown check %q, so it has no effect; use one of %s", d.Words[0], strings.Join(ignorable(), ", "))
	case len(d.Words) == 1:
		return fmt.Sprintf("//mpivet:ignore %s gives no reason, so it has no effect; add why the code is right", d.Words[0])
	}
	return ""
}
