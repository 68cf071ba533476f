package request

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/mpivet/mpivet/analyzers/internal/calls"
	"github.com/mpivet/mpivet/analyzers/internal/fix"
)

// addWait completes a request where that can't deadlock: after Cancel, or once the rank has nothing more to start.
func addWait(s *fix.Source, start inspector.Cursor, d analysis.Diagnostic) analysis.SuggestedFix {
	var edits []analysis.TextEdit
	if _, isCall := start.Node().(*ast.CallExpr); isCall && !fix.IsPostponed(start) && len(fix.Statements(start)) > 0 {
		holder, listed := s.Holder(start)
		variable, _ := holder.(*ast.Ident)
		switch _, dropped := start.Parent().Node().(*ast.ExprStmt); {
		case dropped || variable != nil && variable.Name == "_" && !listed:
			edits = keepAndWait(s, start)
		case variable == nil:
		case strings.Contains(d.Message, cancelled):
			edits = waitAfterCancel(s, start, s.ObjectOf(variable))
		case listed:
			edits = waitForList(s, start, s.ObjectOf(variable))
		}
	}
	return analysis.SuggestedFix{Message: "Wait for the request", TextEdits: edits}
}

func waitAfterCancel(s *fix.Source, start inspector.Cursor, req types.Object) []analysis.TextEdit {
	cancels := slices.DeleteFunc(slices.Clone(s.UsesOf(req)), func(use inspector.Cursor) bool { return !s.Is(use.Parent().Parent().Node(), calls.Cancel) })
	// Only a receive is sure to end without its peer.
	if call := s.Runtime(start.Node()); len(cancels) != 1 || call == nil || !call.Has(calls.Source) || fix.IsPostponed(cancels[0]) {
		return nil
	}
	if lines, ok := s.LinesOf(cancels[0].Parent().Parent().Parent()); ok {
		return []analysis.TextEdit{lines.After(req.Name() + ".Wait() // fails with context.Canceled, unless the message had come")}
	}
	return nil
}

// lastToStart returns the statement of the function's body after which the rank only waits for a call's
// request. It fails if there is none, or if the buffers are used or the function may be left before then.
func lastToStart(s *fix.Source, start inspector.Cursor) (stmt inspector.Cursor, ok bool) {
	stmts := fix.Statements(start)
	first := stmts[len(stmts)-1]
	for stmt, ok = first, true; ok && !s.Leaves(stmt); stmt, ok = stmt.NextSibling() {
		if _, returns := stmt.Node().(*ast.ReturnStmt); returns || usesBuffers(s, stmt.Node(), start) {
			break
		}
		if s.EndsJob(stmt) {
			return stmt, true
		}
	}
	return stmt, false
}

// usesBuffers reports whether a statement may use the memory that a call borrows, after that call.
func usesBuffers(s *fix.Source, stmt ast.Node, start inspector.Cursor) bool {
	call, loop := start.Node().(*ast.CallExpr), fix.LoopOf(start)
	// The memory behind an exchange or a view goes by other names.
	return s.Is(call, calls.Run) || slices.ContainsFunc(call.Args, func(arg ast.Expr) bool {
		if strings.HasPrefix(s.TypeOf(arg).String(), "*"+calls.Runtime+".View[") {
			return true
		}
		if _, isBasic := s.TypeOf(arg).Underlying().(*types.Basic); isBasic {
			return false
		}
		root, isPart := rootOf(arg)
		v, ok := s.ObjectOf(root).(*types.Var)
		if !ok || v.Pkg().Path() == calls.Runtime {
			return false
		}
		if c := s.Runtime(call); loop != nil && v.Pos() < loop.Pos() && !isPart && (c == nil || c.Has(calls.Recv)) {
			return true // each trip receives into the same memory
		}
		return fix.Any(stmt, func(id *ast.Ident) bool {
			later := id.Pos() >= call.End() || loop != nil && v.Pos() < loop.Pos() && loop.Pos() <= id.Pos() && id.Pos() < call.Pos()
			return later && s.Uses[id] == v
		})
	})
}

// rootOf returns the variable that a buffer comes from, or nil, and whether an index selects a part of it.
func rootOf(buffer ast.Expr) (root *ast.Ident, isPart bool) {
	for n := range ast.Preorder(buffer) {
		switch n := n.(type) {
		case *ast.IndexExpr, *ast.SliceExpr:
			isPart = true
		case *ast.CallExpr:
			if len(n.Args) > 0 {
				return rootOf(n.Args[0])
			}
		case *ast.Ident:
			return n, isPart
		}
	}
	return nil, false
}

// keepAndWait completes a request that is dropped.
func keepAndWait(s *fix.Source, start inspector.Cursor) []analysis.TextEdit {
	stmts := fix.Statements(start)
	stmt, call := stmts[0], s.Text(start.Node())
	own, ok := s.LinesOf(stmt)
	if assign, is := stmt.Node().(*ast.AssignStmt); !ok || stmt != start.Parent() || is && len(assign.Lhs) > 1 || fix.LoopOf(start) != nil {
		return nil
	}
	call = strings.ReplaceAll(call, "\n"+own.Indent, "\n")
	if s.EndsJob(stmt) {
		if code := s.Checked(call+".Wait()", true, stmt); code != "" {
			return []analysis.TextEdit{own.Replace(stmt.Node(), code)}
		}
		return nil
	}
	last, ok := lastToStart(s, start)
	if !ok || len(stmts) > 1 {
		return nil
	}
	name := freshName(s, start)
	code := s.Checked(name+".Wait()", true, last)
	if end, ok := s.LinesOf(last); ok && code != "" {
		return []analysis.TextEdit{own.Replace(stmt.Node(), name+" := "+call), end.After(code)}
	}
	return nil
}

// freshName returns a name for a call's request that is not in use, even once the function's other calls are fixed.
func freshName(s *fix.Source, start inspector.Cursor) string {
	fn, name, n := fix.FuncOf(start).Node(), "req", 1
	next := func() {
		n++
		name = "req" + strconv.Itoa(n)
	}
	skipUsed := func() {
		for fix.Any(fn, func(id *ast.Ident) bool { return id.Name == name }) {
			next()
		}
	}
	skipUsed()
	for c := range fix.FuncOf(start).Preorder((*ast.CallExpr)(nil)) {
		if c == start {
			break
		}
		if givesRequest(s, c) && isDiscarded(c) {
			next()
			skipUsed()
		}
	}
	return name
}

func givesRequest(s *fix.Source, call inspector.Cursor) bool {
	return s.TypeOf(call.Node().(ast.Expr)).String() == "*"+calls.Runtime+".Request"
}

// waitForList completes the requests in a slice to which the program only ever adds.
func waitForList(s *fix.Source, start inspector.Cursor, list types.Object) []analysis.TextEdit {
	if _, ok := list.Type().Underlying().(*types.Slice); !ok || slices.ContainsFunc(s.UsesOf(list), func(use inspector.Cursor) bool { return !onlyAdds(s, use) }) {
		return nil
	}
	last, ok := lastToStart(s, start)
	if !ok || list.Pos() < fix.FuncOf(start).Node().Pos() {
		return nil
	}
	// The other calls that add to the list borrow buffers too.
	for _, use := range s.UsesOf(list) {
		for call := range fix.Statements(use)[0].Preorder((*ast.CallExpr)(nil)) {
			if !givesRequest(s, call) {
				continue
			}
			if other, ok := lastToStart(s, call); !ok || other != last {
				return nil
			}
		}
	}
	end, ok := s.LinesOf(last)
	runtime := importName(s, start)
	if !ok || runtime == "" || s.Lookup(list.Name(), last.Node().End()) != list {
		return nil
	}
	if code := s.Checked(fmt.Sprintf("%s.WaitAll(%s...)", runtime, list.Name()), false, last); code != "" {
		return []analysis.TextEdit{end.After(code)}
	}
	return nil
}

// onlyAdds reports whether a use of a list is one of the two in "list = append(list, …)", or in "list[i] = …".
func onlyAdds(s *fix.Source, use inspector.Cursor) bool {
	switch kind, i := use.ParentEdge(); kind {
	case edge.AssignStmt_Lhs:
		assign := use.Parent().Node().(*ast.AssignStmt)
		return len(assign.Lhs) == 1 && s.IsAppend(assign.Rhs[0]) && types.ExprString(assign.Rhs[0].(*ast.CallExpr).Args[0]) == types.ExprString(assign.Lhs[0])
	case edge.CallExpr_Args:
		holder, _ := s.Holder(use.Parent())
		return i == 0 && s.IsAppend(use.Parent().Node()) && holder != nil && types.ExprString(holder) == use.Node().(*ast.Ident).Name
	case edge.IndexExpr_X:
		kind, _ := use.Parent().ParentEdge()
		return kind == edge.AssignStmt_Lhs
	}
	return false
}

// importName returns the name by which the runtime is known at a place, or "".
func importName(s *fix.Source, at inspector.Cursor) string {
	for file := range at.Enclosing((*ast.File)(nil)) {
		for _, spec := range file.Node().(*ast.File).Imports {
			if name := s.PkgNameOf(spec); name != nil && name.Imported().Path() == calls.Runtime && s.Lookup(name.Name(), fix.FuncOf(at).Node().End()-1) == name {
				return name.Name()
			}
		}
	}
	return ""
}
