package scope

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/mpivet/mpivet/analyzers/internal/calls"
	"github.com/mpivet/mpivet/analyzers/internal/code"
	"github.com/mpivet/mpivet/analyzers/internal/finding"
	"github.com/mpivet/mpivet/analyzers/internal/lower"
	"github.com/mpivet/mpivet/analyzers/internal/model"
)

// misses finds messages that pass through a type switch unhandled.
type misses struct {
	missed []miss
	// handled holds the receives and fields whose messages some later switch or assertion has taken.
	handled map[route]bool
}

type miss struct {
	recv *model.Request
	at   *code.Place
}

// A route is a field's way through one receive.
type route struct {
	recv  uint64
	field string
}

func routeOf(recv *model.Request) route { return route{recv.At.Stack(), recv.Partner.Call.Field} }

// Examined notes what a type switch or an assertion has made of a message.
func (c *check) Examined(t model.Thread, recv *model.Request, handled bool) {
	m := &c.misses
	if m.handled == nil {
		m.handled = map[route]bool{}
	}
	before, seen := m.handled[routeOf(recv)]
	if handled || t.Speculating == 0 && t.Paired() {
		m.handled[routeOf(recv)] = before || handled
		if !seen && !handled {
			m.missed = append(m.missed, miss{recv, t.Here()})
		}
	}
}

func (m *misses) report() {
	for _, miss := range m.missed {
		if m.handled[routeOf(miss.recv)] {
			continue
		}
		send := miss.recv.Partner
		f := finding.Fault{Check: name, At: miss.at, Keys: []*code.Place{miss.at, miss.recv.At}, Message: omittedMessage(miss.recv.Call, send.Call)}
		f.Note(send.At, "it is sent here")
		f.Note(miss.recv.At, "it is received here")
		miss.recv.Comm.Owner.Report(f)
	}
	*m = misses{}
}

func caseOf(recv *calls.Call, field string) string {
	i := slices.IndexFunc(recv.Scope.Cases, func(c calls.Case) bool { return c.Field == field })
	return recv.Scope.Cases[i].Type
}

func omittedMessage(recv, send *calls.Call) string {
	return fmt.Sprintf("this switch has no case for %s, so what %s sends is received and then lost; add the case, or a default",
		caseOf(recv, send.Field), send.Name)
}

// neverHandled finds, without replay, a field that the package sends but that only a switch with no case for it can receive.
func neverHandled(pass *analysis.Pass, sites []site) (findings []analysis.Diagnostic) {
	for _, send := range sites {
		receivers := slices.DeleteFunc(slices.Clone(sites), func(s site) bool {
			return s.scope.Obj() != send.scope.Obj() || !s.Has(calls.Source) || !s.AnyField() && s.Field != send.Field
		})
		if !send.Has(calls.Dest) || !send.isPrivate(pass) || len(receivers) == 0 ||
			slices.ContainsFunc(receivers, func(s site) bool { return !s.AnyField() || onlySwitch(pass, s) == nil }) {
			continue
		}
		recv := receivers[0].Call
		if isNamed(pass, pass.Pkg.Scope().Lookup(caseOf(recv, send.Field))) {
			continue
		}
		// The function that sends a field is seldom the one that receives it.
		others := slices.DeleteFunc(slices.Clone(receivers), func(s site) bool { return function(s) == function(send) })
		if len(others) != 1 && len(receivers) != 1 {
			continue
		}
		s := onlySwitch(pass, append(others, receivers...)[0])
		findings = append(findings, analysis.Diagnostic{Pos: s.Pos(), End: s.Body.Lbrace, Message: omittedMessage(recv, send.Call),
			Related: []analysis.RelatedInformation{{Pos: send.Expr.Pos(), End: send.Expr.End(), Message: "it is sent here"}}})
	}
	return findings
}

func function(s site) ast.Node {
	for c := range s.Cursor.Enclosing((*ast.FuncDecl)(nil)) {
		return c.Node()
	}
	return nil
}

// isNamed reports whether the user's code names a generated type, as a case for it must.
func isNamed(pass *analysis.Pass, obj types.Object) bool {
	for id, used := range pass.TypesInfo.Uses {
		if used == obj && pass.Fset.File(id.Pos()) != pass.Fset.File(obj.Pos()) {
			return true
		}
	}
	return false
}

// onlySwitch returns the type switch with no default that is the only use of a receive's message, or nil.
func onlySwitch(pass *analysis.Pass, recv site) (found *ast.TypeSwitchStmt) {
	assign, ok := recv.Cursor.Parent().Node().(*ast.AssignStmt)
	if !ok {
		return nil
	}
	variable, _ := assign.Lhs[0].(*ast.Ident)
	message := pass.TypesInfo.Defs[variable]
	for fn := range recv.Cursor.Enclosing((*ast.FuncDecl)(nil)) {
		for use := range fn.Preorder((*ast.Ident)(nil)) {
			if message == nil || pass.TypesInfo.Uses[use.Node().(*ast.Ident)] != message {
				continue
			}
			if assertion, ok := use.Parent().Node().(*ast.TypeAssertExpr); !ok || assertion.Type != nil || found != nil {
				return nil
			}
			found = use.Parent().Parent().Parent().Node().(*ast.TypeSwitchStmt)
		}
	}
	if found == nil || lower.HasDefault(found) {
		return nil
	}
	return found
}
