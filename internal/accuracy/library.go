package accuracy

import (
	"bytes"
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/go/ast/astutil"

	"github.com/mpivet/mpivet/internal/accuracy/randprog"
)

// library removes main, and exports the job as Run, which takes the world communicator.
// Starting and ending the job and parsing its flags are left to a caller that isn't there.
func library(d *draft) bool {
	s, ok := d.start()
	if !ok || d.pkg.Name != "main" {
		return false
	}
	at := d.pkg.Types.Scope().Lookup("main").Pos()
	mainCursor, _ := d.root.FindByPos(at, at)
	main, holder := declaration(mainCursor), declaration(s.call)
	if holder == nil || holder != main && d.marksOnlyIn(main, nil) {
		return false
	}
	if s.env != nil {
		ok = d.exportAfterInit(s, holder)
	} else {
		ok = d.exportJob(s, holder)
	}
	if holder != main {
		d.remove(main)
	}
	d.removeFlagParsing(holder)
	for _, file := range d.pkg.Syntax {
		d.replace(file.Name.Pos(), file.Name.End(), "job")
	}
	d.finish = func(files randprog.Files) {
		for _, name := range slices.Collect(maps.Keys(files)) {
			if rest, ok := strings.CutPrefix(name, "main"); ok {
				source := withoutUnusedImports(files[name])
				delete(files, name)
				files["job"+rest] = source
			}
		}
	}
	return ok
}

// exportJob turns a function that ends in a call of mpi.Main into Run.
func (d *draft) exportJob(s start, holder *ast.FuncDecl) bool {
	statements, call := holder.Body.List, s.call.Parent().Node()
	if statements[len(statements)-1] != call || d.marksOnlyIn(holder, s.job) {
		return false
	}
	alone := !slices.ContainsFunc(statements, func(s ast.Stmt) bool { return s != call && d.text(s) != "flag.Parse()" })
	if literal, _ := s.literal(); literal != nil {
		signature := "func Run" + strings.TrimPrefix(d.text(literal.Type), "func")
		if alone {
			d.replace(holder.Pos(), literal.Type.End(), "%s", signature)
			d.replace(literal.End(), holder.End(), "")
		} else {
			d.replace(holder.Pos(), holder.Type.End(), "%s", signature)
			d.replace(call.Pos(), literal.Body.Pos(), "")
			d.replace(literal.End(), call.End(), "")
		}
		return true
	}
	if name, ok := s.job.(*ast.Ident); ok && alone {
		d.remove(holder)
		job := d.pkg.TypesInfo.Uses[name]
		for c := range d.root.Preorder((*ast.Ident)(nil)) {
			if id := c.Node().(*ast.Ident); d.pkg.TypesInfo.ObjectOf(id) == job {
				d.replace(id.Pos(), id.End(), "Run")
			}
		}
		return true
	}
	d.replace(holder.Pos(), holder.Type.End(), "func Run(world *mpi.Comm) error")
	d.replace(call.Pos(), s.job.Pos(), "return ")
	d.replace(s.job.End(), call.End(), "(world)")
	return true
}

// exportAfterInit turns the function that calls mpi.Init into Run.
func (d *draft) exportAfterInit(s start, holder *ast.FuncDecl) bool {
	if d.Check == "lifecycle" {
		return false // the fault may be in how the job starts or ends
	}
	d.replace(holder.Name.Pos(), holder.Type.Params.Opening+1, "Run(everyone *mpi.Comm, ")
	declared := ""
	if err, ok := s.setUp[0].(*ast.AssignStmt).Lhs[1].(*ast.Ident); ok && d.pkg.TypesInfo.Defs[err] != nil {
		declared = "var " + err.Name + " error; _ = " + err.Name
	}
	d.replace(s.setUp[0].Pos(), s.setUp[1].End(), "%s", declared)
	for c := range d.root.Preorder((*ast.CallExpr)(nil)) {
		call := c.Node().(*ast.CallExpr)
		method, ok := call.Fun.(*ast.SelectorExpr)
		if !ok || d.text(method.X) != s.env.Name || !within(holder, call.Pos()) {
			continue
		}
		switch c.Parent().Node().(type) {
		case *ast.DeferStmt, *ast.ExprStmt:
			d.remove(c.Parent().Node())
		default:
			d.replace(call.Pos(), call.End(), "%s", map[string]string{"World": "everyone", "Finalize": "error(nil)"}[method.Sel.Name])
		}
	}
	return true
}

// removeFlagParsing removes flag.Parse from a function, unless the function defines flags too.
func (d *draft) removeFlagParsing(f *ast.FuncDecl) {
	if strings.Count(d.text(f), "flag.") > 1 {
		return
	}
	for _, statement := range f.Body.List {
		if d.text(statement) == "flag.Parse()" {
			d.remove(statement)
		}
	}
}

// marksOnlyIn reports whether the program has marks, and all are in f but outside the body of job.
func (d *draft) marksOnlyIn(f *ast.FuncDecl, job ast.Expr) bool {
	file, _ := d.offset(f.Pos())
	line := func(pos token.Pos) int { return d.pkg.Fset.Position(pos).Line }
	for mark := range d.marks {
		inJob := job != nil && line(job.Pos()) < mark.Number && mark.Number < line(job.End())
		if mark.File != file || mark.Number < line(f.Pos()) || mark.Number > line(f.End()) || inJob {
			return false
		}
	}
	return len(d.marks) > 0
}

// withoutUnusedImports removes the imports that only a main function tends to need.
func withoutUnusedImports(source []byte) []byte {
	file, err := parser.ParseFile(token.NewFileSet(), "", source, 0)
	if err != nil {
		return source // which won't compile
	}
	for _, spec := range slices.Backward(file.Imports) {
		imported, _ := strconv.Unquote(spec.Path.Value)
		if slices.Contains([]string{"flag", "fmt", "log", "os", "mpi"}, path.Base(imported)) && !astutil.UsesImport(file, imported) {
			before := bytes.TrimSuffix(source[:spec.Pos()-file.FileStart], []byte("import "))
			source = slices.Concat(before, source[spec.End()-file.FileStart:])
		}
	}
	return source
}
