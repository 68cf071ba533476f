package unit

import (
	"bytes"
	"errors"
	"fmt"
	"go/ast"
	"go/build"
	"go/parser"
	"go/scanner"
	"go/token"
	"go/types"
	"go/version"
	"os"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/tools/go/gcexportdata"

	"github.com/mpivet/mpivet/vet/internal/finding"
)

// maxErrors is where the compiler stops too.
const maxErrors = 10

// A CompileError lists the syntax or type errors of a package, each with its position.
type CompileError []string

func (e CompileError) Error() string { return strings.Join(e, "\n") }

// explained shortens the list, and says so if the errors may be this program's own.
func (e CompileError) explained() CompileError {
	if len(e) > maxErrors {
		e = append(e[:maxErrors], "too many errors")
	}
	if toolchain := os.Getenv("GOVERSION"); isNewer(toolchain) {
		e = append(e, fmt.Sprintf("mpivet was built with %s; if this code compiles, it needs an mpivet built with %s", language, version.Lang(toolchain)))
	}
	return e
}

// language is the newest version of Go that this program's parser and type checker know.
var language = version.Lang(strings.Fields(runtime.Version())[0])

func isNewer(goVersion string) bool {
	return language != "" && version.Compare(version.Lang(goVersion), language) > 0
}

// A loaded package has been parsed and type-checked.
type loaded struct {
	fset    *token.FileSet
	files   []*ast.File
	digests finding.Digests
	types   *types.Package
	info    *types.Info
	sizes   types.Sizes
}

func newLoaded() *loaded {
	return &loaded{fset: token.NewFileSet(), digests: finding.Digests{}, sizes: types.SizesFor("gc", build.Default.GOARCH)}
}

// load returns the package too if it has only type errors.
func load(cfg *config, imports map[string]*summary) (*loaded, error) {
	pkg := newLoaded()
	var problems CompileError
	for _, name := range cfg.GoFiles {
		text, err := os.ReadFile(name)
		if err != nil {
			return nil, err
		}
		file, err := parser.ParseFile(pkg.fset, name, text, parser.ParseComments|parser.SkipObjectResolution)
		if list, ok := errors.AsType[scanner.ErrorList](err); ok {
			problems = append(problems, list[0].Error()) // the rest mostly follow from the first
		}
		pkg.files, pkg.digests[name] = append(pkg.files, file), finding.Digest(text)
	}
	if problems != nil {
		return nil, problems.explained()
	}
	pkg.info = &types.Info{
		Types:        map[ast.Expr]types.TypeAndValue{},
		Instances:    map[*ast.Ident]types.Instance{},
		Defs:         map[*ast.Ident]types.Object{},
		Uses:         map[*ast.Ident]types.Object{},
		Implicits:    map[ast.Node]types.Object{},
		Selections:   map[*ast.SelectorExpr]*types.Selection{},
		Scopes:       map[ast.Node]*types.Scope{},
		FileVersions: map[*ast.File]string{},
	}
	if problems = pkg.typeCheck(cfg, imports); problems != nil {
		return pkg, problems.explained()
	}
	return pkg, nil
}

// loadDeclarations gives importers their types and no more. It passes over what it can't
// understand: the compiler judges the package, which may be written in a newer Go.
func loadDeclarations(cfg *config, imports map[string]*summary) (*loaded, error) {
	pkg := newLoaded()
	for _, name := range cfg.GoFiles {
		file, err := parser.ParseFile(pkg.fset, name, nil, parser.SkipObjectResolution|parser.AllErrors)
		if list, ok := errors.AsType[scanner.ErrorList](err); ok {
			dropMisread(pkg.fset.File(file.FileStart), file, list)
		} else if err != nil {
			return nil, err
		}
		if cfg.inRuntime() {
			hideWorkings(file)
		}
		pkg.files = append(pkg.files, file)
	}
	pkg.typeCheck(cfg, imports)
	return pkg, nil
}

// dropMisread removes the functions whose signatures did not parse, so that code which calls one gets an error.
func dropMisread(offsets *token.File, file *ast.File, errs scanner.ErrorList) {
	file.Decls = slices.DeleteFunc(file.Decls, func(decl ast.Decl) bool {
		fn, ok := decl.(*ast.FuncDecl)
		return ok && slices.ContainsFunc(errs, func(e *scanner.Error) bool {
			at := offsets.Pos(e.Pos.Offset)
			return fn.Pos() <= at && at < fn.Type.End()
		})
	})
}

// typeCheck skips the bodies of functions if there is no info to fill in.
func (pkg *loaded) typeCheck(cfg *config, imports map[string]*summary) (problems CompileError) {
	checker := types.Config{
		Importer:         &importer{cfg, imports, pkg.fset, map[string]*types.Package{"unsafe": types.Unsafe}},
		Sizes:            pkg.sizes,
		GoVersion:        cfg.GoVersion,
		IgnoreFuncBodies: pkg.info == nil,
		Error:            func(err error) { problems = append(problems, err.Error()) },
	}
	// Most code that asks for a newer Go uses nothing new, but the checker would refuse it unread.
	if isNewer(checker.GoVersion) {
		checker.GoVersion = language
	}
	for _, file := range pkg.files {
		if isNewer(file.GoVersion) {
			file.GoVersion = language
		}
	}
	pkg.types, _ = checker.Check(cfg.ImportPath, pkg.fset, pkg.files, pkg.info)
	return problems
}

type importer struct {
	cfg       *config
	summaries map[string]*summary
	fset      *token.FileSet
	packages  map[string]*types.Package
}

// Import takes the path that the source spells, which vendoring may change.
func (i *importer) Import(path string) (*types.Package, error) {
	if actual, ok := i.cfg.ImportMap[path]; ok {
		path = actual
	}
	if pkg := i.packages[path]; pkg != nil && pkg.Complete() {
		return pkg, nil
	}
	s := i.summaries[path]
	if s == nil {
		return nil, errors.New("mpivet could not check that package")
	}
	return gcexportdata.Read(bytes.NewReader(s.Types), i.fset, i.packages, path)
}
