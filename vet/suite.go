// Package vet lists mpivet's checks, for any driver of go/analysis.
package vet

import (
	"golang.org/x/tools/go/analysis"

	"github.com/mpivet/mpivet/analyzers/argument"
	"github.com/mpivet/mpivet/analyzers/budget"
	"github.com/mpivet/mpivet/analyzers/buftype"
	"github.com/mpivet/mpivet/analyzers/collective"
	"github.com/mpivet/mpivet/analyzers/concurrent"
	"github.com/mpivet/mpivet/analyzers/deadlock"
	"github.com/mpivet/mpivet/analyzers/directive"
	"github.com/mpivet/mpivet/analyzers/inflight"
	"github.com/mpivet/mpivet/analyzers/lifecycle"
	"github.com/mpivet/mpivet/analyzers/request"
	"github.com/mpivet/mpivet/analyzers/scope"
	"github.com/mpivet/mpivet/analyzers/stale"
	"github.com/mpivet/mpivet/analyzers/window"
)

// Analyzers returns the checks, in the order in which the manual lists them.
func Analyzers() []*analysis.Analyzer {
	return []*analysis.Analyzer{
		collective.Analyzer,
		inflight.Analyzer,
		buftype.Analyzer,
		deadlock.Analyzer,
		request.Analyzer,
		lifecycle.Analyzer,
		concurrent.Analyzer,
		argument.Analyzer,
		window.Analyzer,
		scope.Analyzer,
		stale.Analyzer,
		directive.Analyzer,
		budget.Analyzer,
	}
}
