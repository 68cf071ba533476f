package emit

import (
	"go/types"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/mpivet/mpivet/internal/scopes"
)

// qualified matches a name as spell's qualifier marks it. No other NUL can
// occur, since struct tags are quoted.
var qualified = regexp.MustCompile(`\x00([^\x00]*)\x00\.([\pL\p{Nd}_]+)`)

// spell returns the source of a type. Package types prints it, and jennifer
// takes over its qualified names so as to manage the imports.
func (e *emitter) spell(t types.Type) *jen.Statement {
	text := types.TypeString(t, func(pkg *types.Package) string {
		if pkg == e.pkg {
			return ""
		}
		e.out.name(pkg.Path(), pkg.Name())
		return "\x00" + pkg.Path() + "\x00"
	})
	code, end := new(jen.Statement), 0
	for _, at := range qualified.FindAllStringSubmatchIndex(text, -1) {
		code.Id(text[end:at[0]]).Qual(text[at[2]:at[3]], text[at[4]:at[5]])
		end = at[1]
	}
	return code.Id(text[end:])
}

// function returns the name of a function of any package.
func (e *emitter) function(fn *types.Func) *jen.Statement {
	if fn.Pkg() == e.pkg {
		return jen.Id(fn.Name())
	}
	e.out.name(fn.Pkg().Path(), fn.Pkg().Name())
	return jen.Qual(fn.Pkg().Path(), fn.Name())
}

// spellStruct is spell for a struct, with its tags in backquotes or left out.
func (e *emitter) spellStruct(st *types.Struct, tags bool) *jen.Statement {
	return jen.StructFunc(func(g *jen.Group) {
		for i := range st.NumFields() {
			field := g.Null()
			if !st.Field(i).Embedded() {
				field.Id(st.Field(i).Name())
			}
			field.Add(e.spell(st.Field(i).Type()))
			switch tag := st.Tag(i); {
			case !tags || tag == "":
			case strconv.CanBackquote(tag):
				field.Id("`" + tag + "`")
			default:
				field.Lit(tag)
			}
		}
	})
}

// resolved returns t without aliases, unless they are the only way to name it.
func (e *emitter) resolved(t types.Type) types.Type {
	if resolved := scopes.Resolve(t); e.nameable(resolved) {
		return resolved
	}
	return t
}

// nameable reports whether the scope's package can spell the type.
func (e *emitter) nameable(t types.Type) bool {
	switch t := t.(type) {
	case *types.Basic:
		return t.Kind() != types.Invalid
	case *types.TypeParam:
		return true
	case interface { // a named type or an alias
		Obj() *types.TypeName
		TypeArgs() *types.TypeList
	}:
		return e.visible(t.Obj()) && (t.Obj().Pkg() == nil || e.importable(t.Obj().Pkg())) &&
			!slices.ContainsFunc(slices.Collect(t.TypeArgs().Types()), func(arg types.Type) bool { return !e.nameable(arg) })
	case *types.Map:
		return e.nameable(t.Key()) && e.nameable(t.Elem())
	case interface{ Elem() types.Type }:
		return e.nameable(t.Elem())
	case *types.Struct:
		return !slices.ContainsFunc(slices.Collect(t.Fields()), func(f *types.Var) bool { return !e.visible(f) || !e.nameable(f.Type()) })
	case *types.Signature:
		vars := slices.AppendSeq(slices.Collect(t.Params().Variables()), t.Results().Variables())
		return !slices.ContainsFunc(vars, func(v *types.Var) bool { return !e.nameable(v.Type()) })
	case *types.Interface:
		return t.Empty()
	}
	return false
}

func (e *emitter) visible(obj types.Object) bool {
	return obj.Exported() || obj.Pkg() == e.pkg || obj.Pkg() == nil
}

// importable applies the go command's rule for internal packages.
func (e *emitter) importable(pkg *types.Package) bool {
	i := strings.LastIndex("/"+pkg.Path()+"/", "/internal/")
	if i < 0 || pkg == e.pkg {
		return true
	}
	return i > 0 && strings.HasPrefix(strings.TrimSuffix(e.pkg.Path(), "_test")+"/", pkg.Path()[:i])
}
