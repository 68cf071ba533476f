package accuracy

import (
	"errors"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"slices"
	"strings"
	"sync"

	"golang.org/x/tools/go/packages"

	"github.com/mpivet/mpivet/internal/accuracy/randprog"
)

// shared holds the packages from outside the programs' module, by ID. They cost more
// than a few hundred programs do, so a process parses and type-checks each only once.
var shared = struct {
	sync.Mutex
	fset     *token.FileSet
	packages map[string]*packages.Package
}{fset: token.NewFileSet(), packages: map[string]*packages.Package{}}

// load writes the programs into dir and returns their packages, but for those of mutants and variants that don't compile.
func load(dir string, programs []*Program, files func(*Program) randprog.Files) ([]*packages.Package, error) {
	if err := writeModule(dir, programs, files); err != nil {
		return nil, err
	}
	const mode = packages.LoadImports | packages.NeedDeps | packages.NeedModule | packages.NeedTypesSizes
	pkgs, err := packages.Load(&packages.Config{Dir: dir, Mode: mode, Tests: true}, "./...")
	if err != nil {
		return nil, err
	}
	pkgs = slices.DeleteFunc(pkgs, func(pkg *packages.Package) bool { return strings.HasSuffix(pkg.ID, ".test") })
	typeCheckAll(pkgs)

	owners, dropped := map[*packages.Package]*Program{}, map[*Program]bool{}
	for _, pkg := range pkgs {
		p, _ := locate(programs, dir, pkg.Dir+"/")
		owners[pkg] = p
		dropped[p] = dropped[p] || p != nil && (p.original != nil || p.Alone != nil) && pkg.IllTyped
	}
	pkgs = slices.DeleteFunc(pkgs, func(pkg *packages.Package) bool { return dropped[owners[pkg]] })
	if packages.PrintErrors(pkgs) > 0 {
		return nil, errors.New("the programs don't compile")
	}
	return pkgs, nil
}

// typeCheckAll adds what packages.LoadAllSyntax would, and makes imports refer to the shared packages.
func typeCheckAll(pkgs []*packages.Package) {
	shared.Lock()
	defer shared.Unlock()
	for _, pkg := range slices.Collect(packages.Postorder(pkgs)) {
		if shared.packages[pkg.ID] != nil {
			continue
		}
		for path, imported := range pkg.Imports {
			if known := shared.packages[imported.ID]; known != nil {
				pkg.Imports[path] = known
			}
			pkg.IllTyped = pkg.IllTyped || pkg.Imports[path].IllTyped
		}
		typeCheck(pkg)
		if pkg.Errors == nil && (pkg.Module == nil || !pkg.Module.Main) {
			shared.packages[pkg.ID] = pkg
		}
	}
}

type importer map[string]*packages.Package

func (imports importer) Import(path string) (*types.Package, error) {
	if pkg := imports[path]; pkg != nil {
		return pkg.Types, nil
	}
	return nil, errors.New("not found")
}

func typeCheck(pkg *packages.Package) {
	pkg.Fset = shared.fset
	pkg.TypesInfo = &types.Info{
		Types: map[ast.Expr]types.TypeAndValue{}, Instances: map[*ast.Ident]types.Instance{},
		Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{}, Implicits: map[ast.Node]types.Object{},
		Selections: map[*ast.SelectorExpr]*types.Selection{}, Scopes: map[ast.Node]*types.Scope{}, FileVersions: map[*ast.File]string{},
	}
	if pkg.ID == "unsafe" {
		pkg.Types = types.Unsafe
		return
	}
	fail := func(err error) { pkg.Errors = append(pkg.Errors, packages.Error{Msg: err.Error()}) }
	for _, name := range pkg.CompiledGoFiles {
		if file, err := parser.ParseFile(pkg.Fset, name, nil, parser.ParseComments|parser.SkipObjectResolution); err != nil {
			fail(err)
		} else {
			pkg.Syntax = append(pkg.Syntax, file)
		}
	}
	config := types.Config{Importer: importer(pkg.Imports), Sizes: pkg.TypesSizes, Error: fail}
	// The checks follow the code of neither the standard library nor the runtime.
	config.IgnoreFuncBodies = pkg.Module == nil || strings.Contains(pkg.PkgPath, "/mpivet/runtime/")
	if pkg.Module != nil && pkg.Module.GoVersion != "" {
		config.GoVersion = "go" + pkg.Module.GoVersion
	}
	pkg.Types, _ = config.Check(pkg.PkgPath, pkg.Fset, pkg.Syntax, pkg.TypesInfo) // fail has seen the error
	pkg.IllTyped = pkg.IllTyped || pkg.Errors != nil
}
