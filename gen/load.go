package gen

import (
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"maps"
	"os"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/mpivet/mpivet/gen/internal/emit"
	"github.com/mpivet/mpivet/internal/scopes"
)

// load fills in the scopes of every source, with one run of the go command for each target.
func load(folders []*folder, tags []string, stderr io.Writer) error {
	var (
		targets []target
		sources = map[target][]*source{}
		dirs    = map[target][]string{}
		blanks  = map[string][]byte{}
	)
	for _, f := range folders {
		for _, path := range slices.AppendSeq(slices.Clone(f.remnants), maps.Keys(f.generated)) {
			blanks[path] = []byte(ignoreLine + "\n\npackage stale\n")
		}
		for _, s := range f.sources {
			t, ok := targetFor(s, tags)
			if !ok {
				fmt.Fprintf(stderr, "%s: warning: no wrappers are written for this file, which no build includes; name its tags with -tags\n", short(s.path))
				continue
			}
			if sources[t] == nil {
				targets = append(targets, t)
			}
			sources[t], dirs[t] = append(sources[t], s), append(dirs[t], f.dir)
		}
	}
	var errs []error
	for _, t := range targets {
		pkgs, err := packages.Load(&packages.Config{
			Mode:       packages.LoadAllSyntax | packages.NeedForTest | packages.NeedModule,
			Env:        append(os.Environ(), "GOOS="+t.goos, "GOARCH="+t.goarch),
			BuildFlags: tagFlags(strings.FieldsFunc(t.tags, func(r rune) bool { return r == ',' })),
			Tests:      slices.ContainsFunc(sources[t], (*source).isTest),
			Overlay:    blanks,
			ParseFile:  parseDeclarations,
		}, slices.Compact(dirs[t])...)
		if err != nil {
			return fmt.Errorf("mpigen: %w", err)
		}
		for _, s := range sources[t] {
			errs = append(errs, s.read(pkgs))
		}
	}
	return errors.Join(errs...)
}

// parseDeclarations drops the bodies of functions, which no scope depends on.
func parseDeclarations(fset *token.FileSet, name string, src []byte) (*ast.File, error) {
	file, err := parser.ParseFile(fset, name, src, parser.ParseComments|parser.SkipObjectResolution)
	if file != nil {
		for _, decl := range file.Decls {
			if fn, ok := decl.(*ast.FuncDecl); ok {
				fn.Body = nil
			}
		}
	}
	return file, err
}

// read finds the source among the packages and reads its scopes.
func (s *source) read(pkgs []*packages.Package) error {
	for _, pkg := range pkgs {
		if (pkg.ForTest != "") != s.isTest() {
			continue
		}
		for _, file := range pkg.Syntax {
			// A cgo file is parsed from a copy, whose line directives name the source.
			if pkg.Fset.File(file.FileStart).Name() != s.path && pkg.Fset.Position(file.Package).Filename != s.path {
				continue
			}
			s.pkg = pkg
			all, faults := scopes.Read(pkg.Fset, pkg.Syntax, pkg.Types, pkg.TypesInfo)
			for _, scope := range all {
				if scope.File == file {
					s.scopes = append(s.scopes, &emit.Scope{Scope: scope})
				}
			}
			var errs []error
			for _, fault := range faults {
				if file.FileStart <= fault.Pos && fault.Pos <= file.FileEnd {
					errs = append(errs, s.locate(fault))
				}
			}
			return errors.Join(errs...)
		}
	}
	return fmt.Errorf("%s: the go command does not build this file%s", short(s.path), causes(pkgs, nil))
}

func (s *source) position(pos token.Pos) token.Position {
	at := s.pkg.Fset.Position(pos)
	at.Filename = short(at.Filename)
	return at
}

// locate gives a fault its position and, for a type that does not compile, the compiler's reasons.
func (s *source) locate(fault *scopes.Error) error {
	reasons := ""
	if fault.Untyped {
		reasons = causes([]*packages.Package{s.pkg}, s.pkg)
	}
	return fmt.Errorf("%v: %s%s", s.position(fault.Pos), fault.Message, reasons)
}

// causes lists the first errors of the packages and their imports. It leaves out those
// that come of dropping function bodies and earlier output.
func causes(pkgs []*packages.Package, own *packages.Package) string {
	var wrappers []string
	if own != nil {
		for _, file := range own.Syntax {
			names, _ := scopes.Declared(file)
			wrappers = append(wrappers, names...)
		}
	}
	var lines []string
	for pkg := range packages.Postorder(pkgs) {
		for _, err := range pkg.Errors {
			soft := slices.ContainsFunc(pkg.TypeErrors, func(t types.Error) bool { return t.Soft && t.Msg == err.Msg })
			if !soft && !slices.Contains(wrappers, strings.TrimPrefix(err.Msg, "undefined: ")) && (err.Kind != packages.TypeError || pkg.Module != nil) {
				err.Pos = short(err.Pos)
				lines = append(lines, "\n\t"+strings.TrimPrefix(err.Error(), "-: "))
			}
		}
	}
	const shown = 5
	return strings.Join(lines[:min(len(lines), shown)], "")
}
