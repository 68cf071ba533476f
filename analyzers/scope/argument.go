package scope

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/mpivet/mpivet/analyzers/internal/calls"
	"github.com/mpivet/mpivet/analyzers/internal/code"
	"github.com/mpivet/mpivet/analyzers/internal/engine"
	"github.com/mpivet/mpivet/analyzers/internal/lower"
	"github.com/mpivet/mpivet/internal/scopes"
)

// unfitArguments finds instances of generic functions that make a scope for a type that can't travel.
func unfitArguments(pass *analysis.Pass) (findings []analysis.Diagnostic) {
	needs := needs{engine.Of(pass).Program, map[string][]need{}}
	for id, obj := range pass.TypesInfo.Uses {
		fn, ok := obj.(*types.Func)
		if !ok {
			continue
		}
		args := typeArguments(pass, id, fn)
		if args.Len() == 0 {
			continue
		}
		for _, n := range needs.of(lower.QualifiedName(fn)) {
			if n.param >= args.Len() {
				continue
			}
			if err := scopes.CheckArgument(pass.Fset, pass.Pkg, args.At(n.param), n.maker.Scope.Custom); err != nil {
				findings = append(findings, analysis.Diagnostic{Pos: id.Pos(), End: id.End(), Message: fmt.Sprintf(
					"a type argument of %s can't travel, so %s fails with ErrBuffer: %v", id.Name, n.maker.Name, err)})
				break
			}
		}
	}
	return findings
}

// typeArguments returns those of a function, or of a method's receiver.
func typeArguments(pass *analysis.Pass, id *ast.Ident, fn *types.Func) *types.TypeList {
	recv := fn.Signature().Recv()
	if recv == nil {
		return pass.TypesInfo.Instances[id].TypeArgs
	}
	t := types.Unalias(recv.Type())
	if pointer, ok := t.(*types.Pointer); ok {
		t = types.Unalias(pointer.Elem())
	}
	if named, ok := t.(*types.Named); ok {
		return named.TypeArgs()
	}
	return nil
}

// A need says that a function's type parameter becomes part of what a scope sends.
type need struct {
	param int
	maker *calls.Call // the scope's constructor
}

// needs follows type parameters through the code of generic functions, in any package.
type needs struct {
	program *code.Program
	known   map[string][]need
}

func (n needs) of(function string) (found []need) {
	if known, ok := n.known[function]; ok {
		return known
	}
	n.known[function] = nil // for recursion
	defer func() { n.known[function] = found }()
	fn := n.program.Func(function)
	if fn == nil {
		return nil
	}
	if fn.Wraps != nil && fn.Wraps.Scope != nil {
		for _, param := range fn.Wraps.Scope.Travels {
			found = append(found, need{param, fn.Wraps})
		}
	}
	for _, callee := range fn.Consts {
		switch {
		case callee.Kind != code.ConstFunc:
		case callee.TypeArgs != nil:
			for _, inner := range n.of(callee.Text) {
				if param := parameterOf(fn.Pkg.Type(callee.TypeArgs[inner.param])); param >= 0 {
					found = append(found, need{param, inner.maker})
				}
			}
		case isLiteral(callee.Text):
			found = append(found, n.of(callee.Text)...)
		}
	}
	slices.SortStableFunc(found, func(a, b need) int { return a.param - b.param })
	return slices.Compact(found)
}

// isLiteral reports whether a function has no name of the user's, and so shares its parent's type parameters.
func isLiteral(function string) bool {
	_, name := code.SplitName(function)
	return name != "" && name[0] == '$'
}

// parameterOf returns the index of the type parameter that t is, or has as its elements, or -1.
func parameterOf(t *code.Type) int {
	for t != nil && t.Named == "" && t.Elem != nil {
		t = t.Elem
	}
	if t == nil || t.Kind != code.KindParam {
		return -1
	}
	return int(t.Len)
}
