// Package buftype defines the check for buffers whose type can't hold the message.
package buftype

import (
	"bytes"
	"go/ast"
	"go/format"
	"go/token"
	"go/types"

	"golang.org/x/tools/go/analysis"

	"github.com/mpivet/mpivet/analyzers/internal/calls"
	"github.com/mpivet/mpivet/analyzers/internal/engine"
	"github.com/mpivet/mpivet/analyzers/internal/lower"
	"github.com/mpivet/mpivet/analyzers/internal/model"
)

const name = "buftype"

const doc = `report buffers whose type can't hold the message

Buffers are passed as any, so the compiler accepts all of them. The runtime takes
flat types, which are numbers, bools, and arrays and structs of them; slices of
flat types; strings; and types with MarshalBinary and UnmarshalBinary. A receive
needs a slice, a view or a pointer. Of the collectives only Bcast takes a type that
is marshaled, and an exchange takes neither that nor a buffer that is resizable.

This check reports any other buffer, also where it goes through a function that
takes any, and a send and its receive that disagree on the element type of a
message that is not empty. It offers a fix where adding or dropping a & is enough.

Wrong, since Recv gets a copy of position, and a pointer to a pointer:

	var position [3]float64
	world.Recv(position, 0, 0)
	cell := new(Cell)
	world.Recv(&cell, 0, 0)

Right:

	world.Recv(&position, 0, 0)
	world.Recv(cell, 0, 0)`

// Analyzer reports buffers whose type can't hold the message.
var Analyzer = engine.Register(engine.Check{
	Name:    name,
	Doc:     doc,
	Observe: func() model.Observer { return new(check) },
	Finish:  finish,
})

func finish(pass *analysis.Pass, findings []analysis.Diagnostic) []analysis.Diagnostic {
	converter := lower.NewTypes()
	var plain []analysis.Diagnostic
	fixes := map[token.Pos][]analysis.SuggestedFix{}
	for site := range engine.Sites(pass) {
		for _, role := range []calls.Role{calls.Recv, calls.Send} {
			arg := site.Arg(role)
			if arg == nil || pass.TypesInfo.Types[arg].IsNil() || types.IsInterface(pass.TypesInfo.TypeOf(arg)) {
				continue
			}
			refusal := func(t types.Type) string { return unfit(site.Call, role, converter.Of(t)) }
			if message := refusal(pass.TypesInfo.TypeOf(arg)); message != "" {
				plain = append(plain, analysis.Diagnostic{Pos: site.Expr.Pos(), End: site.Expr.End(), Message: message})
				fixes[site.Expr.Pos()] = fix(pass, arg, func(t types.Type) bool { return refusal(t) == "" })
				break
			}
		}
	}
	findings = engine.Merge(findings, plain)
	for i, f := range findings {
		findings[i].SuggestedFixes = fixes[f.Pos]
	}
	return findings
}

// fix adds or drops a & if that gives the argument a type that will do.
func fix(pass *analysis.Pass, arg ast.Expr, willDo func(types.Type) bool) []analysis.SuggestedFix {
	info := pass.TypesInfo
	replace := func(title string, with ast.Expr, prefix string) []analysis.SuggestedFix {
		// It replaces the whole argument, since an edit that only deletes makes editors grey the code out.
		text := bytes.NewBufferString(prefix)
		if err := format.Node(text, pass.Fset, with); err != nil {
			return nil
		}
		edit := analysis.TextEdit{Pos: arg.Pos(), End: arg.End(), NewText: text.Bytes()}
		return []analysis.SuggestedFix{{Message: title, TextEdits: []analysis.TextEdit{edit}}}
	}
	if addr, ok := ast.Unparen(arg).(*ast.UnaryExpr); ok && addr.Op == token.AND {
		inner := info.TypeOf(addr.X)
		if _, isPointer := inner.Underlying().(*types.Pointer); isPointer && willDo(inner) {
			return replace("Drop the &", addr.X, "")
		}
	} else if info.Types[arg].Addressable() && willDo(types.NewPointer(info.TypeOf(arg))) {
		if star, ok := ast.Unparen(arg).(*ast.StarExpr); ok {
			return replace("Drop the *", star.X, "")
		}
		return replace("Add a &", arg, "&")
	}
	return nil
}
