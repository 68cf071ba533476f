// Package request defines the check for requests that are never completed.
package request

import (
	"fmt"
	"go/ast"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/mpivet/mpivet/analyzers/internal/calls"
	"github.com/mpivet/mpivet/analyzers/internal/engine"
	"github.com/mpivet/mpivet/analyzers/internal/finding"
	"github.com/mpivet/mpivet/analyzers/internal/fix"
)

const name = "request"

const doc = `report requests that are never completed

Every request needs a Wait, or a Test that says done, even after Cancel. Until
then its buffer is not safe to use, its error goes unseen, and Finalize fails.
This check reports a request that is dropped, overwritten, or skipped by an early
return. A path that fails the job needs no Wait, and a library may return a
request or keep it in a field.

It offers a Wait where that can't deadlock: after the Cancel of a receive, or once
the rank has nothing more to start before its job ends.

Wrong, since each trip loses the request of the one before:

	for _, dest := range peers {
		req = world.Isend(x, dest, 0)
	}
	_, err := req.Wait()

Right:

	for _, dest := range peers {
		reqs = append(reqs, world.Isend(x, dest, 0))
	}
	err := mpi.WaitAll(reqs...)`

// Analyzer reports requests that are never completed.
var Analyzer = engine.Register(engine.Check{
	Name:    name,
	Doc:     doc,
	Traits:  finding.Traits{NeedsCaller: true, AnySetting: true},
	Observe: newCheck,
	Finish:  finish,
})

func finish(pass *analysis.Pass, findings []analysis.Diagnostic) []analysis.Diagnostic {
	var dropped []analysis.Diagnostic
	for site := range engine.Sites(pass) {
		if site.Nonblocking && site.Kind != calls.Probe && isDiscarded(site.Cursor) {
			dropped = append(dropped, analysis.Diagnostic{Pos: site.Expr.Pos(), End: site.Expr.End(), Message: fmt.Sprintf(
				"the request from %s is dropped, so its buffer is never safe to reuse and Finalize fails; keep it, and call Wait", site.Name)})
		}
	}
	findings = engine.Merge(findings, dropped)
	fix.Suggest(pass, findings, addWait)
	return findings
}

func isDiscarded(call inspector.Cursor) bool {
	switch kind, i := call.ParentEdge(); kind {
	case edge.ExprStmt_X, edge.GoStmt_Call, edge.DeferStmt_Call:
		return true
	case edge.AssignStmt_Rhs:
		name, ok := call.Parent().Node().(*ast.AssignStmt).Lhs[i].(*ast.Ident)
		return ok && name.Name == "_"
	}
	return false
}
