// Package engine is the analyzer that the checks share. It lowers a package,
// replays it, and passes its code on to importers as a fact.
package engine

import (
	"go/ast"
	"path/filepath"
	"reflect"
	"slices"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/mpivet/mpivet/analyzers/internal/calls"
	"github.com/mpivet/mpivet/analyzers/internal/code"
	"github.com/mpivet/mpivet/analyzers/internal/explore"
	"github.com/mpivet/mpivet/analyzers/internal/finding"
	"github.com/mpivet/mpivet/analyzers/internal/lower"
	"github.com/mpivet/mpivet/internal/origin"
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
	explore.Result
	// Communicates reports whether the package depends on the runtime.
	Communicates bool
	// Program holds the code of the package and its dependencies, if it communicates.
	Program *code.Program
	// Syntax is the root above the package's files, if it communicates.
	Syntax inspector.Cursor
}

// Of returns the result for a pass whose analyzer requires Analyzer.
func Of(pass *analysis.Pass) *Result { return pass.ResultOf[Analyzer].(*Result) }

func run(pass *analysis.Pass) (any, error) {
	if calls.InRuntime(pass.Pkg.Path()) {
		return new(Result), nil
	}
	deps, communicates := dependencies(pass)
	replays := communicates || Everywhere
	exports := pass.Pkg.Name() != "main" && (communicates || mayHelp(pass))
	if !replays && !exports {
		return new(Result), nil
	}
	encoded, known := map[string]code.Encoded{}, map[uint64]bool{}
	for _, dep := range deps {
		encoded[dep.Path] = dep.Encoded
		for _, key := range dep.Reported {
			known[key] = true
		}
	}
	program := code.NewProgram(encoded)
	unit := lower.Package(pass, program)
	program.Add(unit.Package)
	result := &Result{Communicates: communicates, Program: program}
	if replays {
		result.Syntax = inspector.New(pass.Files).Root()
		result.Result = *explore.Package(program, unit, checks, known)
	}
	result.Findings = slices.DeleteFunc(result.Findings, func(f finding.Finding) bool { return ignoredThere(f, deps) })
	if !exports {
		return result, nil
	}
	if downloaded(pass) {
		for _, fn := range unit.Funcs {
			fn.Closed = fn.Closed && !fn.Faulty
		}
	}
	own := stored{Path: unit.Path, Ignores: ignores(pass), Encoded: code.Encoded{Code: unit.Encode(), Communicates: communicates}}
	// Nobody sees the findings in a downloaded module, so its callers must meet them again.
	if !downloaded(pass) {
		own.Reported = result.Keys
	}
	export(pass, own, deps)
	return result, nil
}

// downloaded reports whether the package lies in the module cache or in vendor, and so is not the user's own.
func downloaded(pass *analysis.Pass) bool {
	// Of cgo's translations, only some lead back to the package's folder.
	return pass.Module != nil && pass.Module.Version != "" && slices.ContainsFunc(pass.Files, func(f *ast.File) bool {
		return origin.Downloaded(pass.Pkg.Path(), filepath.Dir(pass.Fset.Position(f.Package).Filename))
	})
}

// maxHelperBytes bounds the source of a package whose code replay follows although it does not use the runtime.
const maxHelperBytes = 64 << 10

// mayHelp reports whether a package that does not use the runtime is worth lowering.
// Grids, partitions and settings live in such packages, and decide who talks to whom.
// To lower all would make mpivet slower than go vet on code that has nothing to do with MPI.
func mayHelp(pass *analysis.Pass) bool {
	size := 0
	for _, f := range pass.Files {
		size += int(f.FileEnd - f.FileStart)
	}
	return size <= maxHelperBytes && pass.Module != nil && !downloaded(pass) && !slices.Contains([]string{"", "std", "cmd"}, pass.Module.Path)
}
