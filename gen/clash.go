package gen

import (
	"cmp"
	"errors"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/mpivet/mpivet/gen/internal/emit"
	"github.com/mpivet/mpivet/internal/scopes"
)

// A claim is what a name is already used for.
type claim struct {
	what string
	at   token.Position
}

// clashes reports each name that generated code would declare twice, and settles those that can give way.
func (f *folder) clashes() error {
	var errs []error
	for i, s := range f.sources {
		if len(s.scopes) == 0 {
			continue
		}
		names := s.declarations()
		for _, earlier := range f.sources[:i] {
			if s.buildsWith(earlier) {
				earlier.claim(names, func(error) {})
			}
		}
		s.claim(names, func(err error) { errs = append(errs, err) })
		for _, scope := range s.scopes {
			omitTaken(scope, names)
			f.taken[scope.Name], f.taken[emit.Constructor(scope.Scope)] = true, true
			for p := range scope.TypeParams.TypeParams() {
				f.taken[p.Obj().Name()] = true
			}
		}
	}
	f.nameMessageTypes()
	return errors.Join(errs...)
}

// omitTaken leaves out the scope's optional methods whose names are among the given ones.
func omitTaken(scope *emit.Scope, names map[string]claim) {
	methods := emit.CommonMethods(scope.Scope)
	for _, field := range scope.Fields {
		methods = append(methods, emit.MethodNames(field)...)
	}
	scope.Omitted = map[string]bool{}
	seen := map[string]bool{}
	for _, method := range methods {
		if _, taken := names[scope.Name+"."+method.Text]; method.Optional {
			scope.Omitted[method.Text] = taken || seen[method.Text]
			seen[method.Text] = true
		}
	}
}

// nameMessageTypes names the types that Recv returns. A name that is taken gets an underscore.
func (f *folder) nameMessageTypes() {
	owners := map[string]string{} // a scope may be declared again for another build
	for _, s := range f.sources {
		for _, scope := range s.scopes {
			for _, name := range emit.MessageTypes(scope.Scope) {
				for f.taken[name] || cmp.Or(owners[name], scope.Name) != scope.Name || slices.Contains(scope.Types, name) {
					name += "_"
				}
				owners[name], scope.Types = scope.Name, append(scope.Types, name)
			}
		}
	}
}

// buildsWith reports whether either source was loaded in a package that has the other.
func (s *source) buildsWith(other *source) bool {
	has := func(pkg *packages.Package, path string) bool {
		return pkg != nil && slices.Contains(pkg.GoFiles, path)
	}
	return has(s.pkg, other.path) || has(other.pkg, s.path)
}

// claim adds the names that the source's scopes generate. A method's is TYPE.NAME.
func (s *source) claim(names map[string]claim, report func(error)) {
	add := func(name, what string, pos token.Pos) bool {
		other, taken := names[name]
		if taken {
			report(fmt.Errorf("%v: %s needs the name %s, which clashes with %s at %v; rename one of them",
				s.position(pos), what, name, other.what, other.at))
		} else {
			names[name] = claim{what, s.position(pos)}
		}
		return !taken
	}
	for _, scope := range s.scopes {
		what, pos := "scope "+scope.Name, scope.Directive.Pos()
		if emit.Reserved(scope.Name) {
			report(fmt.Errorf("%v: the name of %s clashes with a variable in its generated methods; choose another", s.position(pos), what))
		}
		if !add(scope.Name, what, pos) {
			continue
		}
		add(emit.Constructor(scope.Scope), what, pos)
		for _, method := range emit.CommonMethods(scope.Scope) {
			if !method.Optional {
				add(scope.Name+"."+method.Text, what, pos)
			}
		}
		for _, field := range scope.Fields {
			claimField(scope.Scope, field, add)
		}
	}
}

// claimField stops at a field's first clash, since one rename mends them all.
func claimField(scope *scopes.Scope, field *scopes.Field, add func(name, what string, pos token.Pos) bool) {
	// Reports and the analyzers know a field by its capitalized name, so that must be unique too.
	names := []string{field.Name() + " in " + scope.Name}
	for _, method := range emit.MethodNames(field) {
		if !method.Optional {
			names = append(names, scope.Name+"."+method.Text)
		}
	}
	for _, name := range names {
		if !add(name, "field "+field.Var.Name(), field.Var.Pos()) {
			return
		}
	}
}

// declarations returns the names that the user has declared in the source's package.
func (s *source) declarations() map[string]claim {
	names := map[string]claim{}
	top := s.pkg.Types.Scope()
	for _, name := range top.Names() {
		names[name] = claim{"the declaration", s.position(top.Lookup(name).Pos())}
	}
	for _, file := range s.pkg.Syntax {
		imports := s.pkg.TypesInfo.Scopes[file]
		for _, name := range imports.Names() {
			names[name] = claim{"the import", s.position(imports.Lookup(name).Pos())}
		}
		for _, decl := range file.Decls {
			if fn, ok := decl.(*ast.FuncDecl); ok && fn.Recv.NumFields() == 1 {
				receiver, _, _ := strings.Cut(strings.Trim(types.ExprString(fn.Recv.List[0].Type), "(*)"), "[")
				names[receiver+"."+fn.Name.Name] = claim{"the method", s.position(fn.Name.Pos())}
			}
		}
	}
	return names
}
