package accuracy

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"hash/fnv"
	"maps"
	"math/rand/v2"
	"path/filepath"
	"slices"

	"golang.org/x/tools/go/ast/inspector"
	"golang.org/x/tools/go/packages"
	"golang.org/x/tools/go/types/typeutil"

	"github.com/mpivet/mpivet/internal/accuracy/randprog"
	"github.com/mpivet/mpivet/internal/testenv"
)

const mpiPath = testenv.ModulePath + "/runtime/mpi"

// Transformations make a small program more like real code, and keep it as right or wrong as it was.
// Each reports whether it applies.
var Transformations = map[string]Transformation{"behind": behind, "library": library, "settings": settings}

// A Transformation is one of [Transformations].
type Transformation func(*draft) bool

// Transform returns the variants of the programs that a transformation applies to, if they compile.
// A variant has the name of its program.
func Transform(programs []*Program, transform Transformation) (variants []*Program, err error) {
	err = loadEach(programs, func(p *Program) randprog.Files { return p.Labelled }, func(p *Program, pkg *packages.Package) {
		if d := newDraft(p, pkg); transform(d) {
			v := newProgram(p.Name, d.result())
			if v.Alone = p; v.Check == p.Check { // or else the marks went with what was removed
				variants = append(variants, v)
			}
		}
	})
	if err != nil {
		return nil, err
	}
	var compiled []*Program
	err = loadEach(variants, (*Program).unlabelled, func(v *Program, _ *packages.Package) { compiled = append(compiled, v) })
	return compiled, err
}

// loadEach calls f with the top package of each program that has one. It leaves out those
// that use cgo, whose syntax is not that of their source.
func loadEach(programs []*Program, files func(*Program) randprog.Files, f func(*Program, *packages.Package)) error {
	return inTempDir(func(dir string) error {
		pkgs, err := load(dir, programs, files)
		for _, pkg := range pkgs {
			if p, _ := locate(programs, dir, pkg.Dir+"/"); p != nil && pkg.ID == moduleName+"/"+p.Name && slices.Equal(pkg.GoFiles, pkg.CompiledGoFiles) {
				f(p, pkg)
			}
		}
		return err
	})
}

// A draft is a program whose top package is being edited. Edits replace the text of nodes and
// nothing is formatted, so a mark stays on the line of its code.
type draft struct {
	*Program
	pkg    *packages.Package
	root   inspector.Cursor
	random *rand.Rand // seeded by the name, so that other programs don't change this one's variant
	edits  []edit
	added  randprog.Files
	finish func(randprog.Files) // if set, has the last word on the result
}

type edit struct {
	from, to token.Pos
	text     string
}

func newDraft(p *Program, pkg *packages.Package) *draft {
	seed := fnv.New64a()
	seed.Write([]byte(p.Name))
	return &draft{Program: p, pkg: pkg, root: inspector.New(pkg.Syntax).Root(),
		random: rand.New(rand.NewPCG(seed.Sum64(), 0)), added: randprog.Files{}}
}

func (d *draft) replace(from, to token.Pos, format string, args ...any) {
	d.edits = append(d.edits, edit{from, to, fmt.Sprintf(format, args...)})
}

func (d *draft) insert(at token.Pos, format string, args ...any) { d.replace(at, at, format, args...) }

func (d *draft) remove(n ast.Node) { d.replace(n.Pos(), n.End(), "") }

func (d *draft) offset(pos token.Pos) (file string, offset int) {
	f := d.pkg.Fset.File(pos)
	return filepath.Base(f.Name()), f.Offset(pos)
}

func (d *draft) text(n ast.Node) string {
	file, from := d.offset(n.Pos())
	return string(d.Labelled[file][from:][:n.End()-n.Pos()])
}

// result applies the edits. One that lies within another has no effect.
func (d *draft) result() randprog.Files {
	slices.SortStableFunc(d.edits, func(a, b edit) int { return cmp.Compare(a.from, b.from) })
	var outer []edit
	for _, e := range d.edits {
		if len(outer) == 0 || e.from >= outer[len(outer)-1].to {
			outer = append(outer, e)
		}
	}
	files := maps.Clone(d.Labelled)
	for _, e := range slices.Backward(outer) {
		file, from := d.offset(e.from)
		files[file] = slices.Concat(files[file][:from], []byte(e.text), files[file][from+int(e.to-e.from):])
	}
	maps.Copy(files, d.added)
	if d.finish != nil {
		d.finish(files)
	}
	return files
}

func (d *draft) callee(call *ast.CallExpr) string {
	if f, ok := typeutil.Callee(d.pkg.TypesInfo, call).(*types.Func); ok {
		return f.FullName()
	}
	return ""
}

// A start is the place where a program joins its job: the first call of mpi.Main or mpi.Init.
type start struct {
	call  inspector.Cursor
	job   ast.Expr    // the function that Main runs
	env   *ast.Ident  // or the variable for Init's result,
	setUp [2]ast.Stmt // the statement that assigns it, and the one that handles the error
}

func (d *draft) start() (s start, ok bool) {
	for s.call = range d.root.Preorder((*ast.CallExpr)(nil)) {
		call := s.call.Node().(*ast.CallExpr)
		switch d.callee(call) {
		case mpiPath + ".Main":
			s.job = call.Args[0]
			return s, true
		case mpiPath + ".Init":
			assignment, ok := s.call.Parent().Node().(*ast.AssignStmt)
			next, hasNext := s.call.Parent().NextSibling()
			if !ok || !hasNext {
				return s, false
			}
			handler, handled := next.Node().(*ast.IfStmt)
			s.env, ok = assignment.Lhs[0].(*ast.Ident)
			s.setUp = [2]ast.Stmt{assignment, handler}
			return s, ok && handled
		}
	}
	return s, false
}

// callFirst makes the job begin with a call of a func(*mpi.Comm) error.
func (d *draft) callFirst(s start, function string) {
	if s.env != nil {
		d.insert(s.setUp[1].End(), "; if err := %s(%s.World()); err != nil { panic(err) }", function, s.env)
		return
	}
	const first = " if err := %s(%s); err != nil { return err };"
	if literal, world := s.literal(); literal != nil {
		d.insert(literal.Body.Lbrace+1, first, function, world)
		return
	}
	d.insert(s.job.Pos(), "func(world *mpi.Comm) error {"+first+" return ", function, "world")
	d.insert(s.job.End(), "(world) }")
}

// literal returns the job and the name of its parameter, if it is a function literal that names one.
func (s start) literal() (*ast.FuncLit, string) {
	if literal, ok := s.job.(*ast.FuncLit); ok {
		if names := literal.Type.Params.List[0].Names; len(names) > 0 && names[0].Name != "_" {
			return literal, names[0].Name
		}
	}
	return nil, ""
}

// declaration returns the function declaration around c, or nil.
func declaration(c inspector.Cursor) *ast.FuncDecl {
	for f := range c.Enclosing((*ast.FuncDecl)(nil)) {
		return f.Node().(*ast.FuncDecl)
	}
	return nil
}

func within(n ast.Node, pos token.Pos) bool { return n.Pos() <= pos && pos < n.End() }
