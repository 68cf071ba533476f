package lifecycle

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/mpivet/mpivet/analyzers/internal/calls"
	"github.com/mpivet/mpivet/analyzers/internal/fix"
)

func finish(pass *analysis.Pass, findings []analysis.Diagnostic) []analysis.Diagnostic {
	fix.Suggest(pass, findings, func(s *fix.Source, call inspector.Cursor, d analysis.Diagnostic) (none analysis.SuggestedFix) {
		switch m, ok := madeBy(s, call); {
		case !ok:
		case s.Is(call.Node(), calls.Init):
			return analysis.SuggestedFix{Message: "Call Finalize", TextEdits: m.finalize(d.Related)}
		case strings.Contains(d.Message, nothingFrees):
			return analysis.SuggestedFix{Message: "Call Free", TextEdits: m.free()}
		}
		return none
	})
	return findings
}

// A made is a variable that a statement sets to something which must be ended.
type made struct {
	*fix.Source
	variable types.Object
	checked  inspector.Cursor // that statement, or the next if it deals with the error
}

func madeBy(s *fix.Source, call inspector.Cursor) (made, bool) {
	assign, ok := call.Parent().Node().(*ast.AssignStmt)
	if !ok || assign.Tok != token.DEFINE || len(assign.Lhs) != 2 || len(assign.Rhs) != 1 {
		return made{}, false
	}
	m := made{s, s.Defs[assign.Lhs[0].(*ast.Ident)], call.Parent()}
	err := assign.Lhs[1].(*ast.Ident)
	if _, i := fix.Siblings(m.checked); i < 0 || m.variable == nil || m.variable.Name() == "_" {
		return made{}, false
	}
	if next, ok := m.checked.NextSibling(); ok && err.Name != "_" {
		_, isCall := next.Node().(*ast.ExprStmt)
		if s.TestedError(next.Node()) != s.ObjectOf(err) && !(isCall && s.Mentions(next.Node(), s.ObjectOf(err))) {
			return made{}, false
		}
		m.checked = next
	}
	return m, true
}

func (m made) after(stmt inspector.Cursor, code string) []analysis.TextEdit {
	if lines, ok := m.LinesOf(stmt); ok {
		return []analysis.TextEdit{lines.After(code)}
	}
	return nil
}

// finalize ends the job with the function that began it, or before the os.Exit that is that function's last statement.
func (m made) finalize(notes []analysis.RelatedInformation) []analysis.TextEdit {
	fn, call := fix.FuncOf(m.checked), m.variable.Name()+".Finalize()"
	list, _ := fix.Siblings(m.checked)
	last, _ := m.checked.Parent().LastChild()
	if m.checked.Parent().Parent() != fn {
		return nil
	}
	if len(notes) > 0 {
		lines, ok := m.LinesOf(last)
		_, isCall := last.Node().(*ast.ExprStmt)
		defersWork := fix.Any(fn.Node(), func(n *ast.DeferStmt) bool { return !m.Quiet(n) && !m.Finalizes(n) })
		if !ok || !isCall || notes[0].Pos != last.Node().Pos() || !m.Quiet(last.Node()) || defersWork {
			return nil
		}
		if code := m.Checked(call, false, last); code != "" {
			return []analysis.TextEdit{lines.Before(code)}
		}
		return nil
	}
	// With another Finalize, it is a return that is wrong. A call that is deferred earlier would run too late.
	for _, stmt := range list {
		if _, deferred := stmt.(*ast.DeferStmt); deferred && stmt.Pos() < m.checked.Node().Pos() && !m.Quiet(stmt) {
			return nil
		}
	}
	if slices.ContainsFunc(m.UsesOf(m.variable), func(use inspector.Cursor) bool { return !m.Is(use.Parent().Parent().Node(), calls.World) }) ||
		!m.ReturnEndsJob(fn) {
		return nil
	}
	return m.after(m.checked, "defer "+call)
}

// free ends what is made with the trip of its loop, or with its function.
func (m made) free() []analysis.TextEdit {
	call := m.variable.Name() + ".Free()"
	switch kind, _ := m.checked.Parent().ParentEdge(); {
	case !m.isBorrowed(m.variable, maxLenders):
	case fix.LoopOf(m.checked) == nil:
		return m.after(m.checked, "defer "+call)
	case kind == edge.ForStmt_Body || kind == edge.RangeStmt_Body:
		last := m.checked
		for stmt, more := last.NextSibling(); more; stmt, more = stmt.NextSibling() {
			if last = stmt; m.Leaves(stmt) {
				return nil
			}
		}
		return m.after(last, call)
	}
	return nil
}

// maxLenders bounds the calls through which isBorrowed follows a variable.
const maxLenders = 4

// isBorrowed reports whether each use of a variable is a call that is done with it when it returns.
func (m made) isBorrowed(v types.Object, depth int) bool {
	return depth > 0 && !slices.ContainsFunc(m.UsesOf(v), func(use inspector.Cursor) bool {
		if fn := fix.FuncOf(use).Node(); fn.Pos() > v.Pos() || fix.IsPostponed(use) {
			return true
		}
		kind, i := use.ParentEdge()
		call := use.Parent()
		switch kind {
		case edge.BinaryExpr_X:
			return false
		case edge.SelectorExpr_X:
			if kind, _ = call.ParentEdge(); kind != edge.CallExpr_Fun {
				return true
			}
			// A method of a generated scope is taken as one of the runtime is.
			return slices.Contains([]string{"WithContext", "Named", "Comm"}, call.Node().(*ast.SelectorExpr).Sel.Name)
		case edge.CallExpr_Args:
			if fn := m.Callee(call.Node()); m.Decl(fn) != nil {
				return fn.Signature().Variadic() || !m.isBorrowed(fn.Signature().Params().At(i), depth-1)
			}
			return m.Runtime(call.Node()) == nil
		}
		return true
	})
}
