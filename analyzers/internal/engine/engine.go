// Package engine is the analyzer that the checks share. It lowers a package,
// replays it, and passes its code on to importers as a fact.
package engine

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/mpivet/mpivet/analyzers/internal/calls"
	"github.com/mpivet/mpivet/analyzers/internal/code"
	"github.com/mpivet/mpivet/analyzers/internal/lower"
	"github.com/mpivet/mpivet/analyzers/internal/replay"
	"github.com/mpivet/mpivet/analyzers/internal/report"
)

// Analyzer returns a *Result.
var Analyzer = &analysis.Analyzer{
	Name:       "mpireplay",
	Doc:        "replay MPI programs on a few ranks, for the checks of mpivet",
	Run:        run,
	ResultType: reflect.TypeFor[*Result](),
	FactTypes:  []analysis.Fact{new(fact)},
}

// Everywhere switches off the early exit for packages that do not depend on the runtime.
var Everywhere bool

// A Result is what replay found in a package.
type Result struct {
	replay.Result
	// Communicates reports whether the package depends on the runtime.
	Communicates bool
}

// Of returns the result for a pass whose analyzer requires Analyzer.
func Of(pass *analysis.Pass) *Result { return pass.ResultOf[Analyzer].(*Result) }

// Findings returns what replay found for the pass's check, and then those of the
// check's own that are at other places.
func Findings(pass *analysis.Pass, own ...analysis.Diagnostic) []analysis.Diagnostic {
	var all []analysis.Diagnostic
	for _, f := range Of(pass).Findings {
		if f.Check == pass.Analyzer.Name {
			all = append(all, f.Diagnostic)
		}
	}
	for _, d := range own {
		if !slices.ContainsFunc(all, func(other analysis.Diagnostic) bool { return other.Pos == d.Pos }) {
			all = append(all, d)
		}
	}
	return all
}

// Check returns a check that reports what replay found under its name.
func Check(name, doc string) *analysis.Analyzer {
	return &analysis.Analyzer{
		Name: name, Doc: doc, URL: report.URL(name),
		Requires: []*analysis.Analyzer{Analyzer},
		Run: func(pass *analysis.Pass) (any, error) {
			report.All(pass, Findings(pass))
			return nil, nil
		},
	}
}

// A fact holds a package and all that it depends on, as far as they use the
// runtime, since go vet hands facts to direct importers only.
type fact struct{ Packages []stored }

func (*fact) AFact() {}

func (f *fact) String() string { return fmt.Sprintf("code of %d packages", len(f.Packages)) }

type stored struct {
	Path     string
	Distance int      // in imports
	Code     []byte   // nil beyond maxFactBytes
	Reported []uint64 // the keys of its findings
}

// maxFactBytes bounds the code of dependencies in a fact, so that a long chain
// of packages costs no more for each than a short one. The nearest are kept.
const maxFactBytes = 1 << 20

func run(pass *analysis.Pass) (any, error) {
	deps, communicates := dependencies(pass)
	if !communicates && !Everywhere || calls.InRuntime(pass.Pkg.Path()) {
		return new(Result), nil
	}
	encoded, known := map[string][]byte{}, map[uint64]bool{}
	for _, dep := range deps {
		encoded[dep.Path] = dep.Code
		for _, key := range dep.Reported {
			known[key] = true
		}
	}
	program := code.NewProgram(encoded)
	unit := lower.Package(pass, program)
	program.Add(unit.Package)
	result := &Result{Communicates: communicates}
	// Nobody sees the findings in a downloaded module, so they are left for its callers to meet.
	if pass.Module == nil || pass.Module.Version == "" {
		result.Result = *replay.Explore(program, unit, known)
	}
	if !communicates || pass.Pkg.Name() == "main" {
		return result, nil
	}
	own, err := unit.Encode()
	if err != nil {
		return nil, err
	}
	pass.ExportPackageFact(&fact{append([]stored{{Path: unit.Path, Code: own, Reported: result.Keys}}, trim(deps)...)})
	return result, nil
}

// dependencies returns the packages in the facts of the imports, nearest first,
// and whether the package depends on the runtime.
func dependencies(pass *analysis.Pass) (deps []stored, communicates bool) {
	byPath := map[string]stored{}
	for _, imported := range pass.Pkg.Imports() {
		var f fact
		communicates = pass.ImportPackageFact(imported, &f) || communicates || calls.InRuntime(imported.Path())
		for _, dep := range f.Packages {
			dep.Distance++
			if old, ok := byPath[dep.Path]; !ok || dep.Distance < old.Distance {
				byPath[dep.Path] = dep
			}
		}
	}
	return slices.SortedFunc(maps.Values(byPath), func(a, b stored) int {
		return cmp.Or(cmp.Compare(a.Distance, b.Distance), cmp.Compare(a.Path, b.Path))
	}), communicates
}

func trim(deps []stored) []stored {
	size := 0
	for i, dep := range deps {
		if size += len(dep.Code); size > maxFactBytes {
			deps[i].Code = nil
		}
	}
	return deps
}
