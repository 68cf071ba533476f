// Package toychecks has tiny analyzers with which to test the drivers,
// so that those tests don't change whenever a real check does.
package toychecks

import (
	"encoding/json"
	"fmt"
	"go/ast"
	"go/types"
	"iter"
	"maps"
	"os"
	"reflect"
	"strings"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/types/typeutil"
)

// New returns two checks. "chain" reports a go statement whose function reaches one
// called Barrier, and "typo" reports and fixes the identifier teh, even among type errors.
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
	return []*analysis.Analyzer{chain, {Name: "typo", Doc: "report teh", URL: "https://example.com/typo", Run: reportTypos, RunDespiteErrors: true}}
}

// reaches is a package's fact, like the real checks'. It has the way to Barrier
// from each function that has one, here and in all dependencies.
type reaches struct{ Via map[string]string }

func (*reaches) AFact() {}

func (r *reaches) MarshalBinary() ([]byte, error) { return json.Marshal(r.Via) }

func (r *reaches) UnmarshalBinary(data []byte) error { return json.Unmarshal(data, &r.Via) }

func (r *reaches) String() string { return fmt.Sprint(len(r.Via), " functions") }

// A reachFunc returns the function that a call calls, if that reaches Barrier, and the way there.
type reachFunc func(*ast.CallExpr) (callee types.Object, via string)

func findReach(pass *analysis.Pass) (any, error) {
	if pass.Pkg.Scope().Lookup("crash") != nil {
		panic("asked to crash")
	}
	ways := map[string]string{}
	for _, imported := range pass.Pkg.Imports() {
		var fact reaches
		pass.ImportPackageFact(imported, &fact)
		maps.Copy(ways, fact.Via)
	}
	reach := func(call *ast.CallExpr) (types.Object, string) {
		switch callee := typeutil.StaticCallee(pass.TypesInfo, call); {
		case callee == nil:
		case callee.Name() == "Barrier":
			return callee, "Barrier"
		case ways[callee.FullName()] != "":
			return callee, ways[callee.FullName()]
		}
		return nil, ""
	}
	for decl := range nodes[*ast.FuncDecl](pass.Files...) {
		fn := pass.TypesInfo.Defs[decl.Name].(*types.Func)
		for call := range nodes[*ast.CallExpr](decl) {
			if callee, via := reach(call); callee != nil {
				ways[fn.FullName()] = fn.Name() + " > " + via
			}
		}
	}
	if len(ways) > 0 {
		pass.ExportPackageFact(&reaches{ways})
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
			message := id.Name + " is misspelt"
			if pass.Pkg.Scope().Lookup("TestWording") != nil { // as a test's number of ranks does
				message += ", says a test"
			}
			edit := analysis.TextEdit{Pos: id.Pos() + 1, End: id.End(), NewText: []byte("he")}
			pass.Report(analysis.Diagnostic{
				Pos: id.Pos(), End: id.End(), Message: message,
				SuggestedFixes: []analysis.SuggestedFix{{Message: "swap the letters", TextEdits: []analysis.TextEdit{edit}}},
			})
		}
	}
	return nil, nil
}

// Coverage returns a stand-in for the coverage analyzer. A call of Barrier is
// checked unless it is deferred, and a package with a test checks them all.
func Coverage() *analysis.Analyzer {
	a := &analysis.Analyzer{Name: "coverage", Doc: "count calls"}
	show := a.Flags.Bool("show", false, "")
	a.Run = func(pass *analysis.Pass) (any, error) {
		deferred := map[*ast.CallExpr]bool{}
		for stmt := range nodes[*ast.DeferStmt](pass.Files...) {
			deferred[stmt.Call] = pass.Pkg.Scope().Lookup("TestAll") == nil
		}
		for call := range nodes[*ast.CallExpr](pass.Files...) {
			switch callee := typeutil.StaticCallee(pass.TypesInfo, call); {
			case !*show || callee == nil || callee.Name() != "Barrier":
			case deferred[call]:
				pass.Report(analysis.Diagnostic{Pos: call.Pos(), Category: "unchecked", Message: "Barrier is deferred"})
			default:
				pass.Report(analysis.Diagnostic{Pos: call.Pos(), Category: "checked"})
			}
		}
		return nil, nil
	}
	return a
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
