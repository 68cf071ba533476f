package fix

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"
	"golang.org/x/tools/go/types/typeutil"

	"github.com/mpivet/mpivet/analyzers/internal/calls"
	"github.com/mpivet/mpivet/analyzers/internal/lower"
)

// quietLibrary starts the qualified names of standard functions that wake no other goroutine or rank.
var quietLibrary = strings.Fields(`bytes. cmp. errors. flag. fmt. log. log/slog. maps. math. math/ slices. sort. strconv. strings.
	encoding/binary. os.Exit os.Getenv sync.Pool. syscall.Munmap testing. time.Now time.Since time.Sleep time.Duration. time.Time.`)

// Quiet reports whether code is sure to start nothing that another rank or goroutine may
// be waiting for. If so, a Wait that would end after the code also ends before it.
func (s *Source) Quiet(n ast.Node) bool {
	return !Any(n, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.GoStmt, *ast.SendStmt, *ast.SelectStmt:
			return true
		case *ast.UnaryExpr:
			return n.Op == token.ARROW
		case *ast.RangeStmt:
			_, isChan := s.TypeOf(n.X).Underlying().(*types.Chan)
			return isChan || s.isHiddenFunc(n.X)
		case *ast.CallExpr:
			return !s.quietCall(n)
		}
		return false
	})
}

// isHiddenFunc reports whether e is a function whose code is elsewhere.
func (s *Source) isHiddenFunc(e ast.Expr) bool {
	_, isFunc := s.TypeOf(e).Underlying().(*types.Signature)
	_, isLiteral := ast.Unparen(e).(*ast.FuncLit)
	return isFunc && !isLiteral
}

func (s *Source) quietCall(call *ast.CallExpr) bool {
	if builtin, ok := typeutil.Callee(s.Info, call).(*types.Builtin); ok {
		return builtin.Name() != "close"
	}
	fn := s.Callee(call)
	switch decl := s.decls[fn]; {
	case s.Types[call.Fun].IsType() || !s.isHiddenFunc(call.Fun):
		return true
	case fn == nil:
		return false
	case decl != nil:
		if _, seen := s.quiet[decl]; !seen {
			s.quiet[decl] = false // if it is recursive
			s.quiet[decl] = s.Quiet(decl.Body)
		}
		return s.quiet[decl]
	case s.Runtime(call) != nil:
		return s.Is(call, calls.Local, calls.World, calls.Rank, calls.Size, calls.Abort, calls.Grid, calls.Alloc,
			calls.FreeMemory, calls.FreeComm, calls.FreeExchange, calls.Select, calls.Describe, calls.Wait, calls.WaitAll)
	}
	name := lower.QualifiedName(fn)
	return !slices.ContainsFunc(call.Args, s.isHiddenFunc) &&
		slices.ContainsFunc(quietLibrary, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
}

// Leaves reports whether control may leave a statement by another way than its end, without an error.
func (s *Source) Leaves(stmt inspector.Cursor) bool {
	for c := range stmt.Preorder((*ast.ReturnStmt)(nil), (*ast.BranchStmt)(nil), (*ast.LabeledStmt)(nil)) {
		if FuncOf(c) != FuncOf(stmt) {
			continue
		}
		switch n := c.Node().(type) {
		case *ast.ReturnStmt:
			if !s.fails(c) {
				return true
			}
		case *ast.BranchStmt:
			if n.Label != nil || !branchesWithin(c, stmt) {
				return true
			}
		default:
			return true
		}
	}
	return false
}

func branchesWithin(branch, stmt inspector.Cursor) bool {
	targets := []ast.Node{(*ast.ForStmt)(nil), (*ast.RangeStmt)(nil)}
	if branch.Node().(*ast.BranchStmt).Tok != token.CONTINUE {
		targets = append(targets, (*ast.SwitchStmt)(nil), (*ast.TypeSwitchStmt)(nil), (*ast.SelectStmt)(nil))
	}
	for target := range branch.Enclosing(targets...) {
		return target.Node().Pos() >= stmt.Node().Pos()
	}
	return false
}

// fails reports whether a return is that of an error which has just been found or made.
func (s *Source) fails(ret inspector.Cursor) bool {
	results := ret.Node().(*ast.ReturnStmt).Results
	if len(results) == 0 {
		return false
	}
	last := results[len(results)-1]
	if fn := s.Callee(last); fn != nil {
		return fn.FullName() == "errors.New" || fn.FullName() == "fmt.Errorf"
	}
	id, ok := last.(*ast.Ident)
	kind, _ := ret.Parent().ParentEdge()
	return ok && kind == edge.IfStmt_Body && s.Uses[id] == s.TestedError(ret.Parent().Parent().Node())
}
