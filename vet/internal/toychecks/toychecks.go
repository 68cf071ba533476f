// Package toychecks has tiny analyzers with which to test the drivers,
// so that those tests don't change whenever a real check does.
package toychecks

import (
	"fmt"
	"go/ast"
	"go/types"
	"iter"
	"os"
	"reflect"
	"strings"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/types/typeutil"
)

// New returns two checks. "chain" reports a go statement whose function reaches one
// called Barrier, and "typo" reports and fixes the identifier teh.
func New() []*analysis.Analyzer {
	reach := &analysis.Analyzer{
		Name: "reach", Doc: "find what reaches Barrier", Run: findReach,
		FactTypes: []analysis.Fact{new(reaches)}, ResultType: reflect.TypeFor[reachFunc](),
	}
	chain := &analysis.Analyzer{
		Name: "chain", Doc: "report goroutines that reach Barrier\n\nFor example:\n\n\tgo mpi.Barrier()",
		URL: "https://example.com/chain", Requires: []*analysis.Analyzer{reach},
	}
	trace := chain.Flags.Bool("trace", false, "name each package that is checked")
	chain.Run = func(pass *analysis.Pass) (any, error) {
		if *trace {
			fmt.Fprintln(os.Stderr, "checking", pass.Pkg.Path())
		}
		reportChains(pass, pass.ResultOf[reach].(reachFunc))
		return nil, nil
	}
	return []*analysis.Analyzer{chain, {Name: "typo", Doc: "report teh", URL: "https://example.com/typo", Run: reportTypos}}
}

type reaches struct{ Via string }

func (*reaches) AFact() {}

// A reachFunc returns the function that a call calls, if that reaches Barrier, and the way there.
type reachFunc func(*ast.CallExpr) (callee types.Object, via string)

func findReach(pass *analysis.Pass) (any, error) {
	if pass.Pkg.Scope().Lookup("crash") != nil {
		panic("asked to crash")
	}
	reach := func(call *ast.CallExpr) (types.Object, string) {
		var fact reaches
		if callee := typeutil.StaticCallee(pass.TypesInfo, call); callee != nil && pass.ImportObjectFact(callee, &fact) {
			return callee, fact.Via
		}
		return nil, ""
	}
	for decl := range nodes[*ast.FuncDecl](pass.Files...) {
		object := pass.TypesInfo.Defs[decl.Name]
		if object.Name() == "Barrier" {
			pass.ExportObjectFact(object, &reaches{"Barrier"})
		}
		for call := range nodes[*ast.CallExpr](decl) {
			if callee, via := reach(call); callee != nil {
				pass.ExportObjectFact(object, &reaches{object.Name() + " > " + via})
			}
		}
	}
	return reachFunc(reach), nil
}

func reportChains(pass *analysis.Pass, reach reachFunc) {
	for stmt := range nodes[*ast.GoStmt](pass.Files...) {
		if callee, via := reach(stmt.Call); callee != nil {
			pass.Report(analysis.Diagnostic{
				Pos: stmt.Call.Pos(), End: stmt.Call.End(), Message: "goroutine runs " + via,
				Related: []analysis.RelatedInformation{{Pos: stmt.Pos(), End: stmt.Pos() + 2, Message: "it starts here"}},
			})
		}
	}
}

func reportTypos(pass *analysis.Pass) (any, error) {
	for id := range nodes[*ast.Ident](pass.Files...) {
		if strings.EqualFold(id.Name, "teh") {
			edit := analysis.TextEdit{Pos: id.Pos() + 1, End: id.End(), NewText: []byte("he")}
			pass.Report(analysis.Diagnostic{
				Pos: id.Pos(), End: id.End(), Message: id.Name + " is misspelt",
				SuggestedFixes: []analysis.SuggestedFix{{Message: "swap the letters", TextEdits: []analysis.TextEdit{edit}}},
			})
		}
	}
	return nil, nil
}

func nodes[N, Root ast.Node](roots ...Root) iter.Seq[N] {
	return func(yield func(N) bool) {
		for _, root := range roots {
			for node := range ast.Preorder(root) {
				if n, ok := node.(N); ok && !yield(n) {
					return
				}
			}
		}
	}
}
