package accuracy

import (
	"bytes"
	"fmt"
	"go/ast"
	"go/types"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/tools/go/ast/inspector"
	"golang.org/x/tools/go/packages"
	"golang.org/x/tools/go/types/typeutil"

	"github.com/mpivet/mpivet/internal/accuracy/randprog"
	"github.com/mpivet/mpivet/internal/testenv"
)

// A site is a call of the runtime or of a generated wrapper.
type site struct {
	source    []byte
	pkg       *packages.Package
	call      *ast.CallExpr
	statement ast.Node // the statement of a block that holds the call
	callee    *types.Func
	comm      string // the communicator, if there is one
}

// An injection makes a fault by one edit at a call whose name matches.
type injection struct {
	name, check string
	calls       *regexp.Regexp
	unseen      bool
	edit        func(site) []byte // nil if it doesn't apply
}

var (
	collectives = regexp.MustCompile(`^(Barrier|Bcast|Reduce|Allreduce|Scan|Exscan|Gather|Scatter|Allgather|Alltoall|Agree)`)
	sends       = regexp.MustCompile(`^(Send|Ssend|Isend)`)
	started     = regexp.MustCompile(`^I(send|recv)`)
	anyCall     = regexp.MustCompile(``)
)

var injections = []injection{
	{"stray-collective", "collective", collectives, false, func(s site) []byte {
		return s.before("if %s.Rank() == 0 { %s }", s.comm, s.text(s.call))
	}},
	{"own-root", "collective", collectives, false, func(s site) []byte { return s.replace(s.comm+".Rank()", "root") }},
	{"cleared-in-flight", "inflight", started, true, func(s site) []byte {
		buf := s.argument("buf", "v")
		if _, isReturn := s.statement.(*ast.ReturnStmt); isReturn || buf == nil {
			return nil
		}
		return s.splice(s.statement, "%s; clear(%s)", s.text(s.statement), s.text(buf))
	}},
	{"address-dropped", "buftype", anyCall, false, func(s site) []byte {
		if buf, ok := s.argument("recv", "buf").(*ast.UnaryExpr); ok {
			return s.splice(buf, "%s", s.text(buf.X))
		}
		return nil
	}},
	{"wrong-tag", "deadlock", sends, false, func(s site) []byte { return s.replace("1000+ARG", "tag", "sendTag", "key") }},
	{"waited-at-once", "deadlock", started, false, func(s site) []byte {
		return s.splice(s.call, "func(r *mpi.Request) *mpi.Request { r.Wait(); return r }(%s)", s.text(s.call))
	}},
	{"request-lost", "request", started, false, func(s site) []byte {
		return s.splice(s.call, "func(*mpi.Request) *mpi.Request { return nil }(%s)", s.text(s.call))
	}},
	{"freed-early", "lifecycle", collectives, false, func(s site) []byte { return s.before("%s.Free()", s.comm) }},
	{"also-in-goroutine", "concurrent", collectives, true, func(s site) []byte { return s.before("go %s", s.text(s.call)) }},
	{"rank-is-size", "argument", anyCall, false, func(s site) []byte { return s.replace(s.comm+".Size()", "dest", "root") }},
	{"logical-op", "argument", collectives, false, func(s site) []byte { return s.replace("mpi.And", "op") }},
}

func (s site) span(n ast.Node) (from, to int) {
	file := s.pkg.Fset.File(n.Pos())
	return file.Offset(n.Pos()), file.Offset(n.End())
}

func (s site) text(n ast.Node) string {
	from, to := s.span(n)
	return string(s.source[from:to])
}

// splice returns the source with other text in place of n.
func (s site) splice(n ast.Node, format string, args ...any) []byte {
	from, to := s.span(n)
	return slices.Concat(s.source[:from], fmt.Appendf(nil, format, args...), s.source[to:])
}

func (s site) before(format string, args ...any) []byte {
	return s.splice(s.statement, "%s; %s", fmt.Sprintf(format, args...), s.text(s.statement))
}

// argument returns what the call passes for a parameter with one of the names, or nil.
func (s site) argument(names ...string) ast.Expr {
	params := s.callee.Signature().Params()
	for i, arg := range s.call.Args {
		if i < params.Len() && slices.Contains(names, params.At(i).Name()) {
			return arg
		}
	}
	return nil
}

// replace returns the source with text in place of an argument. In text, ARG stands for the old one.
func (s site) replace(text string, names ...string) []byte {
	arg := s.argument(names...)
	if arg == nil {
		return nil
	}
	return s.splice(arg, "%s", strings.ReplaceAll(text, "ARG", s.text(arg)))
}

// Inject returns the correct programs in the project's folders that match pattern, and all their mutants: copies
// with one fault injected at one call. Vet drops the mutants that don't compile, and Run those whose edit
// proves harmless. A finding anywhere in a mutant counts, since its original must have none.
func Inject(pattern string) (programs []*Program, err error) {
	mains, err := fs.Glob(os.DirFS(testenv.Root()), path.Join(pattern, "main.go"))
	if err != nil {
		return nil, err
	}
	for _, main := range mains {
		dir := filepath.Join(testenv.Root(), path.Dir(main))
		files, err := readFiles(dir)
		if err != nil {
			return nil, err
		}
		maps.DeleteFunc(files, func(name string, _ []byte) bool { return strings.HasSuffix(name, "_test.go") })
		programs = append(programs, newProgram("good/"+filepath.Base(dir), files))
	}
	originals := programs
	err = inTempDir(func(dir string) error {
		pkgs, err := load(dir, originals, (*Program).unlabelled)
		for _, pkg := range pkgs {
			for _, file := range pkg.Syntax {
				if p, name := locate(originals, dir, pkg.Fset.File(file.Pos()).Name()); !ast.IsGenerated(file) {
					programs = append(programs, p.mutants(name, pkg, file)...)
				}
			}
		}
		return err
	})
	return programs, err
}

func (p *Program) mutants(name string, pkg *packages.Package, file *ast.File) (mutants []*Program) {
	for cursor := range inspector.New([]*ast.File{file}).Root().Preorder((*ast.CallExpr)(nil)) {
		s, ok := siteAt(cursor, pkg, p.files[name])
		for _, in := range injections {
			if !ok || !in.calls.MatchString(s.callee.Name()) {
				continue
			}
			if source := in.edit(s); source != nil && !bytes.Equal(source, s.source) {
				at := pkg.Fset.Position(s.call.Pos())
				id := fmt.Sprintf("bad/%s_%s_%s_%d_%d", in.name, path.Base(p.Name), strings.TrimSuffix(path.Base(name), ".go"), at.Line, at.Column)
				mutants = append(mutants, p.mutant(id, in, name, source))
			}
		}
	}
	return mutants
}

func (p *Program) mutant(name string, in injection, file string, source []byte) *Program {
	files := randprog.Files{}
	maps.Copy(files, p.files)
	files[file] = source
	for file, source := range files {
		files[file] = bytes.ReplaceAll(source, []byte(moduleName+"/"+p.Name+"/"), []byte(moduleName+"/"+name+"/"))
	}
	m := newProgram(name, files)
	m.Check, m.unseen, m.original = in.check, in.unseen, p
	return m
}

// siteAt describes a call, if it is one on a communicator or a scope.
func siteAt(cursor inspector.Cursor, pkg *packages.Package, source []byte) (site, bool) {
	s := site{source: source, pkg: pkg, call: cursor.Node().(*ast.CallExpr)}
	s.callee = typeutil.StaticCallee(pkg.TypesInfo, s.call)
	selector, ok := s.call.Fun.(*ast.SelectorExpr)
	if !ok || s.callee == nil {
		return s, false
	}
	comm := selector.X
	if s.callee.Signature().Recv() == nil && s.callee.Pkg().Name() == "mpi" && len(s.call.Args) > 0 {
		comm = s.call.Args[0]
	}
	if _, ok := types.LookupSelection(pkg.TypesInfo.TypeOf(comm), true, nil, "WithContext"); !ok {
		return s, false
	}
	s.comm = s.text(comm)
	for enclosing := range cursor.Enclosing() {
		switch enclosing.Parent().Node().(type) {
		case *ast.BlockStmt, *ast.CaseClause:
			s.statement = enclosing.Node()
			return s, true
		}
	}
	return s, false
}
