package scope

import (
	"bytes"
	"fmt"
	"go/ast"
	"go/format"
	"go/types"
	"slices"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/ast/edge"

	"github.com/mpivet/mpivet/analyzers/internal/calls"
	"github.com/mpivet/mpivet/analyzers/internal/code"
	"github.com/mpivet/mpivet/analyzers/internal/engine"
	"github.com/mpivet/mpivet/analyzers/internal/finding"
	"github.com/mpivet/mpivet/analyzers/internal/lower"
	"github.com/mpivet/mpivet/analyzers/internal/model"
)

// drops finds collectives whose result is dropped by every rank that it is for.
type drops struct {
	suspects []*model.Entry
	// settled holds the sites that have been suspected, and true for those that
	// met a rank which kept the result: with few ranks, an idle one may be the only receiver.
	settled map[uint64]bool
}

func returnsResult(c *calls.Call) bool {
	return c.Field != "" && c.Kind.Collective() && c.Args[calls.Recv] == calls.InResult
}

func dropsResult(e *model.Entry) bool {
	return returnsResult(e.Call) && e.Flags&code.ResultDropped != 0
}

func (d *drops) note(t model.Thread, e *model.Entry) {
	// A library's function may be one rank's side, which replay runs on all.
	if !dropsResult(e) || !e.Gains() || len(e.Round()) < 2 || !t.Whole || e.Expected() || e.Call.Has(calls.Root) && !e.Root.IsConstant() {
		return
	}
	if d.settled == nil {
		d.settled = map[uint64]bool{}
	}
	cleared, seen := d.settled[e.At.Site]
	d.settled[e.At.Site] = cleared || slices.ContainsFunc(e.Round(), func(other *model.Entry) bool { return other.Gains() && !dropsResult(other) })
	if !seen {
		d.suspects = append(d.suspects, e)
	}
}

func (d *drops) report() {
	for _, e := range d.suspects {
		if !d.settled[e.At.Site] {
			e.Comm.Owner.Report(finding.Fault{Check: name, At: e.At, Keys: []*code.Place{e.At}, Message: droppedMessage(e.Call)})
		}
	}
	*d = drops{}
}

func droppedMessage(c *calls.Call) string {
	loss := "no rank gets what it computes"
	if c.Kind == calls.Bcast {
		loss = "the other ranks never get root's value"
	}
	advice := "keep the result"
	if hasInPlaceForm(c) {
		advice += ", or call " + c.Name + "Into"
	}
	return fmt.Sprintf("the result of %s is dropped, and its argument is only read, so %s; %s", c.Name, loss, advice)
}

// hasInPlaceForm reports whether the result has the type of the argument, and so could replace it.
func hasInPlaceForm(c *calls.Call) bool {
	return slices.Contains([]calls.Kind{calls.Bcast, calls.Reduce, calls.Allreduce, calls.Scan, calls.Exscan}, c.Kind)
}

// droppedEverywhere finds, without replay, the one call of a field that all ranks make and that drops its result.
func droppedEverywhere(pass *analysis.Pass, sites []site) (findings []analysis.Diagnostic) {
	for _, s := range sites {
		if s.drop == nil || !returnsResult(s.Call) || s.scope.Obj().Pkg() != pass.Pkg || isConditional(s) {
			continue
		}
		// Another package may call an exported scope as the other ranks, if this call is root's alone.
		_, ownRank := s.Arg(calls.Root).(*ast.CallExpr)
		alone := !slices.ContainsFunc(sites, func(other site) bool { return other.sameField(s) && other.selector != s.selector })
		if alone && (s.isPrivate(pass) || !ownRank) && !lower.IsEmpty(resultType(pass, s)) {
			findings = append(findings, analysis.Diagnostic{Pos: s.Expr.Pos(), End: s.Expr.End(), Message: droppedMessage(s.Call)})
		}
	}
	return findings
}

func resultType(pass *analysis.Pass, s site) types.Type {
	return pass.TypesInfo.TypeOf(s.Expr).(*types.Tuple).At(0).Type()
}

// isConditional reports whether the site lies in a branch of its function.
func isConditional(s site) bool {
	for c := range s.Cursor.Enclosing() {
		switch kind, _ := c.ParentEdge(); kind {
		case edge.IfStmt_Body, edge.IfStmt_Else, edge.CaseClause_Body:
			return true
		}
	}
	return false
}

// misleads reports whether the program may go on as if the call had changed its argument.
// If not, the call only synchronizes. No broadcast is made for that.
func misleads(pass *analysis.Pass, s site) bool {
	arg, shared := s.Arg(calls.Send), false
	if s.Kind == calls.Bcast || arg == nil {
		return true
	}
	switch pass.TypesInfo.TypeOf(arg).Underlying().(type) {
	case *types.Slice, *types.Map, *types.Pointer:
		shared = true
	}
	for {
		switch e := ast.Unparen(arg).(type) {
		case *ast.SelectorExpr:
			return true // the field outlives the call
		case *ast.IndexExpr:
			arg = e.X
			if !shared {
				return false
			}
		case *ast.SliceExpr:
			arg = e.X
		case *ast.UnaryExpr:
			arg = e.X
		case *ast.Ident:
			v, ok := pass.TypesInfo.Uses[e].(*types.Var)
			return ok && (shared || v.Kind() == types.PackageVar || isUsedAfter(pass, v, s))
		default:
			return false
		}
	}
}

// isUsedAfter reports whether a local variable is named after the call, or on the next trip of a loop around it.
func isUsedAfter(pass *analysis.Pass, v *types.Var, s site) bool {
	from := s.Expr.End()
	for loop := range s.Cursor.Enclosing((*ast.ForStmt)(nil), (*ast.RangeStmt)(nil)) {
		if loop.Node().Pos() > v.Pos() {
			from = loop.Node().Pos()
		}
	}
	for id, obj := range pass.TypesInfo.Uses {
		if obj == v && id.Pos() >= from && (id.Pos() < s.Expr.Pos() || id.Pos() >= s.Expr.End()) {
			return true
		}
	}
	return v.Kind() == types.ResultVar
}

// intoFix makes the call store its result in its argument.
func intoFix(pass *analysis.Pass, s site) []analysis.SuggestedFix {
	arg := s.Arg(calls.Send)
	method, _, _ := types.LookupFieldOrMethod(s.scope, true, s.scope.Obj().Pkg(), s.Name+"Into")
	if !hasInPlaceForm(s.Call) || arg == nil || method == nil || !isPlace(arg) {
		return nil
	}
	into := engine.Of(pass).Program.Func(lower.QualifiedName(method.(*types.Func)))
	if into == nil || into.Wraps == nil {
		return nil // the user wrote it
	}
	var source bytes.Buffer
	if format.Node(&source, pass.Fset, arg) != nil {
		return nil
	}
	place := source.String()
	dst, wants := place, method.Type().(*types.Signature).Params().At(int(into.Wraps.Args[calls.Recv])-1).Type()
	switch has := pass.TypesInfo.Types[arg]; {
	case has.IsNil() || has.Value != nil:
		return nil
	case types.AssignableTo(has.Type, wants):
	case has.Addressable() && types.AssignableTo(types.NewPointer(has.Type), wants):
		dst = "&" + place
	default:
		return nil
	}
	if s.Kind != calls.Bcast {
		dst = place + ", " + dst
	}
	edits := []analysis.TextEdit{
		{Pos: s.selector.Sel.Pos(), End: s.selector.Sel.End(), NewText: []byte(method.Name())},
		{Pos: arg.Pos(), End: arg.End(), NewText: []byte(dst)},
	}
	if assign, ok := s.drop.(*ast.AssignStmt); ok {
		edits = append(edits, analysis.TextEdit{Pos: assign.Pos(), End: assign.Lhs[1].End(), NewText: []byte(types.ExprString(assign.Lhs[1]))})
	}
	return []analysis.SuggestedFix{{Message: "Call " + method.Name(), TextEdits: edits}}
}

// isPlace reports whether an expression only names memory, so that it can be written twice.
func isPlace(expr ast.Expr) bool {
	for n := range ast.Preorder(expr) {
		switch n.(type) {
		case *ast.CallExpr, *ast.CompositeLit, *ast.UnaryExpr:
			return false
		}
	}
	return true
}
