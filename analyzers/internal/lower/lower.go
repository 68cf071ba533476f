// Package lower turns a type-checked package into code, by way of honnef's IR.
package lower

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"path/filepath"
	"strings"

	"golang.org/x/tools/go/analysis"
	"honnef.co/go/tools/go/ir"

	"github.com/mpivet/mpivet/analyzers/internal/calls"
	"github.com/mpivet/mpivet/analyzers/internal/code"
	"github.com/mpivet/mpivet/analyzers/internal/comment"
)

// A Unit is a lowered package, with what only its own analysis needs.
type Unit struct {
	*code.Package
	// Entries are the functions at which replay can start, in source order.
	Entries []*Entry
}

type lowerer struct {
	pass     *analysis.Pass
	program  *code.Program
	irPkg    *ir.Package
	pkg      *code.Package
	types    *Types
	files    map[string]int
	uniform  []*comment.Directive
	names    map[*ir.Function]string // of the functions that belong to pkg
	queue    []*ir.Function
	lowered  map[*ir.Function]*code.Func
	fates    map[*ir.Function][]code.Fate
	mentions map[*ir.Function][]*ir.Function
	talks    map[*ir.Function]bool // refers to the runtime, or to a package that uses it
	dropped  map[ast.Node]bool     // the calls whose first result is discarded
}

// Package lowers the pass's package. The program holds its dependencies.
func Package(pass *analysis.Pass, program *code.Program) *Unit {
	prog := ir.NewProgram(pass.Fset, ir.BareInits|ir.BuildSerially)
	pkg := &code.Package{Path: pass.Pkg.Path()}
	for _, dep := range pass.Pkg.Imports() {
		prog.CreatePackage(dep, nil, nil, true)
		if program.HasCode(dep.Path()) {
			pkg.Imports = append(pkg.Imports, dep.Path())
		}
	}
	l := &lowerer{
		pass: pass, program: program, pkg: pkg, types: newTypes(pkg),
		irPkg: prog.CreatePackage(pass.Pkg, pass.Files, pass.TypesInfo, false),
		files: map[string]int{}, names: map[*ir.Function]string{}, lowered: map[*ir.Function]*code.Func{},
		fates: map[*ir.Function][]code.Fate{}, mentions: map[*ir.Function][]*ir.Function{}, talks: map[*ir.Function]bool{},
	}
	l.irPkg.Build()
	for _, d := range comment.Directives(pass.Fset, pass.Files) {
		if d.Verb == comment.Uniform && d.Node != nil {
			l.uniform = append(l.uniform, d)
		}
	}
	l.name(l.irPkg.Func("init"))
	for _, fn := range l.irPkg.Functions {
		l.name(fn)
	}
	for i := 0; i < len(l.queue); i++ { // lowering adds to the queue
		fn := l.queue[i]
		if lowered := l.function(fn); lowered != nil {
			l.lowered[fn] = lowered
			pkg.Funcs = append(pkg.Funcs, lowered)
		}
	}
	pkg.Mutable = l.mutable()
	pkg.Preset = l.preset()
	return &Unit{pkg, l.entries()}
}

// name returns the qualified name of fn, and queues fn if its code belongs in this package.
func (l *lowerer) name(fn *ir.Function) string {
	if name, ok := l.names[fn]; ok {
		return name
	}
	obj, _ := fn.Object().(*types.Func)
	var name string
	switch {
	case obj != nil && fn.Pkg != l.irPkg && !isAdapter(fn), obj != nil && fn.Blocks == nil:
		return QualifiedName(obj)
	case obj != nil && !isAdapter(fn) && obj.Name() != "init" && obj.Name() != "_":
		name = QualifiedName(obj)
	case fn == l.irPkg.Func("init"):
		name = code.Qualify(l.pkg.Path, "init")
	default:
		name = code.Qualify(l.pkg.Path, fmt.Sprint("$", len(l.queue)))
	}
	l.names[fn] = name
	l.queue = append(l.queue, fn)
	return name
}

// isAdapter reports whether the IR made fn for a method value, a method expression or a promoted method.
func isAdapter(fn *ir.Function) bool {
	return fn.Blocks != nil && fn.Synthetic != "" && fn.Object() != nil
}

// QualifiedName returns the name by which code and the table of calls know fn.
func QualifiedName(fn *types.Func) string {
	name := fn.Name()
	if recv := fn.Signature().Recv(); recv != nil {
		if named := namedOf(recv.Type()); named != nil {
			name = named.Obj().Name() + "." + name
		}
	}
	if fn.Pkg() == nil {
		return name
	}
	return code.Qualify(fn.Pkg().Path(), name)
}

// namedOf returns the named type that t is or points to, or nil.
func namedOf(t types.Type) *types.Named {
	if ptr, ok := types.Unalias(t).(*types.Pointer); ok {
		t = ptr.Elem()
	}
	named, _ := types.Unalias(t).(*types.Named)
	return named
}

// wrapped returns the call that a generated wrapper stands for, or nil. A
// directive that this version can't read leaves the function to be analyzed like any other.
func (l *lowerer) wrapped(fn *ir.Function) *calls.Call {
	decl, ok := fn.Syntax().(*ast.FuncDecl)
	if !ok || decl.Doc == nil {
		return nil
	}
	for _, c := range decl.Doc.List {
		if strings.HasPrefix(c.Text, calls.WrapperPrefix) {
			var params []string
			for _, p := range fn.Params {
				params = append(params, p.Name())
			}
			call, _ := calls.ParseWrapper(c.Text, fn.Name(), params)
			if call != nil {
				call.OpName = l.opIn(decl.Body)
			}
			return call
		}
	}
	return nil
}

// opIn returns the name of the runtime's op that a wrapper's body mentions, or "".
func (l *lowerer) opIn(body *ast.BlockStmt) string {
	for n := range ast.Preorder(body) {
		if id, ok := n.(*ast.Ident); ok {
			if v, ok := l.pass.TypesInfo.Uses[id].(*types.Var); ok && v.Pkg().Path() == calls.Runtime && v.Type().String() == calls.Runtime+".Op" {
				return v.Name()
			}
		}
	}
	return ""
}

// pos returns the place to show for a node. Of a statement with a body, that is the head.
func (l *lowerer) pos(n ast.Node) code.Pos {
	if n == nil || !n.Pos().IsValid() {
		return code.Pos{}
	}
	start, end := n.Pos(), n.End()
	switch n := n.(type) {
	case *ast.DeferStmt:
		return l.pos(n.Call)
	case *ast.GoStmt:
		return l.pos(n.Call)
	case *ast.IfStmt:
		return l.pos(n.Cond)
	case *ast.ForStmt:
		end = n.Body.Lbrace
	case *ast.RangeStmt:
		end = n.Body.Lbrace
	case *ast.SwitchStmt:
		end = n.Body.Lbrace
	case *ast.TypeSwitchStmt:
		end = n.Body.Lbrace
	case *ast.SelectStmt:
		end = n.Body.Lbrace
	case *ast.CallExpr:
		if lit, ok := ast.Unparen(n.Fun).(*ast.FuncLit); ok {
			end = lit.Type.End()
		}
	}
	return l.span(start, end)
}

func (l *lowerer) span(start, end token.Pos) code.Pos {
	p := l.pass.Fset.Position(start)
	file, ok := l.files[p.Filename]
	if !ok {
		file = len(l.pkg.Files)
		l.files[p.Filename] = file
		l.pkg.Files = append(l.pkg.Files, filepath.Base(p.Filename))
	}
	return code.NewPos(file, p.Line, p.Column, start, end)
}

// isUniform reports whether an //mpivet:uniform covers pos. On a statement with
// a body it covers the head alone.
func (l *lowerer) isUniform(pos token.Pos) bool {
	for _, d := range l.uniform {
		end := d.Node.End()
		switch n := d.Node.(type) {
		case *ast.IfStmt:
			end = n.Body.Lbrace
		case *ast.ForStmt, *ast.RangeStmt, *ast.SwitchStmt:
			_, end = l.pos(n).Range()
		}
		if d.Node.Pos() <= pos && pos < end {
			return true
		}
	}
	return false
}
