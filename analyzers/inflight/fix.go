package inflight

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/mpivet/mpivet/analyzers/internal/calls"
	"github.com/mpivet/mpivet/analyzers/internal/fix"
)

func finish(pass *analysis.Pass, findings []analysis.Diagnostic) []analysis.Diagnostic {
	fix.Suggest(pass, findings, reorder)
	return findings
}

// releases are how findings say that memory is given up.
var releases = []string{"is freed", "is put back", "is unmapped"}

// reorder puts a Wait and the use that comes before it in the right order.
func reorder(s *fix.Source, at inspector.Cursor, d analysis.Diagnostic) (none analysis.SuggestedFix) {
	released := slices.ContainsFunc(releases, func(verb string) bool { return strings.Contains(d.Message, verb) })
	// After the Wait, a write to a receive buffer would destroy the message.
	if len(d.Related) == 0 || !released && strings.Contains(d.Message, mayOverwrite) {
		return none
	}
	start, ok := s.Find(d.Related[0].Pos, d.Related[0].End)
	if !ok {
		return none
	}
	holder, listed := s.Holder(start)
	use, ok := useBeside(s, start, at, d.Related[1:])
	if !ok || holder == nil || fix.IsPostponed(use) {
		return none
	}
	w := waits{s, types.ExprString(holder), listed}
	if edits := w.waitFirst(use); edits != nil || !released || use != at {
		return analysis.SuggestedFix{Message: "Wait for the request first", TextEdits: edits}
	}
	return analysis.SuggestedFix{Message: "Release the buffer after the Wait", TextEdits: w.releaseLater(use)}
}

// waitFirst brings the Wait up to the use. It passes only quiet code, and so adds no deadlock.
func (w waits) waitFirst(use inspector.Cursor) []analysis.TextEdit {
	for _, first := range fix.Statements(use) {
		for stmt, more := first, true; more; stmt, more = stmt.NextSibling() {
			if stmt != first && w.isIn(stmt.Node()) {
				return w.bringUp(stmt, first)
			}
			if !w.Quiet(stmt.Node()) || w.Leaves(stmt) || w.setsRequests(stmt.Node()) {
				return nil
			}
		}
	}
	return nil
}

// releaseLater moves a call that releases a variable's memory below the Wait.
func (w waits) releaseLater(release inspector.Cursor) []analysis.TextEdit {
	call, _ := release.Node().(*ast.CallExpr)
	from, ok := w.LinesOf(release.Parent())
	if _, alone := release.Parent().Node().(*ast.ExprStmt); !ok || !alone || call == nil || len(call.Args) != 1 {
		return nil
	}
	buffer, ok := call.Args[0].(*ast.Ident)
	for stmt, more := release.Parent().NextSibling(); ok && more; stmt, more = stmt.NextSibling() {
		if w.Mentions(stmt.Node(), w.Uses[buffer]) || !w.MeansTheSame(call, stmt.Node().End()) {
			break
		}
		if _, returns := stmt.Node().(*ast.ReturnStmt); returns && w.isIn(stmt.Node()) {
			return []analysis.TextEdit{from.Replace(call, "defer "+w.Text(call))}
		}
		if w.Leaves(stmt) {
			break
		}
		if to, ok := w.LinesOf(stmt); ok && w.isIn(stmt.Node()) {
			return from.MoveAfter(to)
		}
	}
	return nil
}

// useBeside returns the use, or the only call that leads to it, in the function of the start.
func useBeside(s *fix.Source, start, use inspector.Cursor, chain []analysis.RelatedInformation) (inspector.Cursor, bool) {
	if fix.FuncOf(use) == fix.FuncOf(start) {
		return use, true
	}
	ok := true
	if len(chain) > 0 {
		use, ok = s.Find(chain[0].Pos, chain[0].End)
	}
	if !ok {
		return use, false
	}
	decl, ok := fix.FuncOf(use).Node().(*ast.FuncDecl)
	if !ok {
		return use, false
	}
	callers := slices.DeleteFunc(slices.Clone(s.UsesOf(s.Defs[decl.Name])), func(c inspector.Cursor) bool { return fix.FuncOf(c) != fix.FuncOf(start) })
	if len(callers) > 1 { // those before the start are done with the buffer
		callers = slices.DeleteFunc(callers, func(c inspector.Cursor) bool { return c.Node().Pos() < start.Node().Pos() })
	}
	if len(callers) != 1 {
		return use, false
	}
	return callers[0], true
}

// bringUp moves the statement that waits above an earlier one. If it does more than
// wait it stays, since a second Wait is harmless, and a new one goes there.
func (w waits) bringUp(wait, first inspector.Cursor) []analysis.TextEdit {
	to, ok := w.LinesOf(first)
	if !ok {
		return nil
	}
	if from, ok := w.LinesOf(wait); ok && w.isAllOf(wait.Node()) && w.MeansTheSame(wait.Node(), first.Node().Pos()) {
		return from.MoveBefore(to)
	}
	call := w.callIn(wait.Node())
	if call == nil || !w.MeansTheSame(call, first.Node().Pos()) {
		return nil
	}
	if code := w.Checked(w.Text(call), w.Is(call, calls.Wait), first); code != "" {
		return []analysis.TextEdit{to.Before(code)}
	}
	return nil
}
