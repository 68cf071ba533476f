// Package vet lists mpivet's checks, for any driver of go/analysis.
package vet

import "golang.org/x/tools/go/analysis"

// Analyzers returns the checks, in the order in which the manual lists them.
func Analyzers() []*analysis.Analyzer {
	return []*analysis.Analyzer{}
}
