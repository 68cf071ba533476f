package unit

import (
	"fmt"
	"go/ast"
	"go/build"
	"go/importer"
	"go/parser"
	"go/scanner"
	"go/token"
	"go/types"
	"io"
	"os"
	"strings"
)

// maxErrors is where the compiler stops too.
const maxErrors = 10

// A CompileError lists the syntax or type errors of a package, each with its position.
type CompileError []string

func (e CompileError) Error() string { return strings.Join(e, "\n") }

func (e CompileError) shortened() CompileError {
	if len(e) > maxErrors {
		return append(e[:maxErrors], "too many errors")
	}
	return e
}

// A loaded package has been parsed and type-checked.
type loaded struct {
	fset  *token.FileSet
	files []*ast.File
	types *types.Package
	info  *types.Info
	sizes types.Sizes
}

// load returns the package too if it has only type errors.
func load(cfg *config) (*loaded, error) {
	pkg := &loaded{fset: token.NewFileSet(), sizes: types.SizesFor("gc", build.Default.GOARCH)}
	var problems CompileError
	for _, name := range cfg.GoFiles {
		file, err := parser.ParseFile(pkg.fset, name, nil, parser.ParseComments|parser.SkipObjectResolution)
		if list, ok := err.(scanner.ErrorList); ok {
			problems = append(problems, list[0].Error()) // the rest mostly follow from the first
		} else if err != nil {
			return nil, err
		}
		pkg.files = append(pkg.files, file)
	}
	if problems != nil {
		return nil, problems.shortened()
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
	checker := types.Config{
		Importer:  exportData{cfg, importer.ForCompiler(pkg.fset, cfg.Compiler, cfg.openExportData)},
		Sizes:     pkg.sizes,
		GoVersion: cfg.GoVersion,
		Error:     func(err error) { problems = append(problems, err.Error()) },
	}
	var err error
	if pkg.types, err = checker.Check(cfg.ImportPath, pkg.fset, pkg.files, pkg.info); err != nil {
		return pkg, problems.shortened()
	}
	return pkg, nil
}

// exportData imports packages by the paths that the source spells, which vendoring may change.
type exportData struct {
	cfg      *config
	compiled types.Importer
}

func (e exportData) Import(path string) (*types.Package, error) {
	if actual, ok := e.cfg.ImportMap[path]; ok {
		path = actual
	}
	return e.compiled.Import(path)
}

func (c *config) openExportData(path string) (io.ReadCloser, error) {
	file, ok := c.PackageFile[path]
	if !ok {
		return nil, fmt.Errorf("go vet gave no export data for %s", path)
	}
	return os.Open(file)
}
