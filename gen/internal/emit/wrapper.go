package emit

import (
	"go/types"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/mpivet/mpivet/internal/scopes"
)

func (e *emitter) receiver() string {
	name := strings.ToLower(string([]rune(e.scope.Name)[:1]))
	if name == "v" || name == "_" || name == e.scope.Name {
		return "sc"
	}
	return name
}

func (e *emitter) self() *jen.Statement { return jen.Op("*").Add(e.instance(e.scope.Name)) }

// plumbing returns the receiver as a *scope.Scope. A conversion keeps a nil receiver nil.
func (e *emitter) plumbing() *jen.Statement {
	return jen.Parens(jen.Op("*").Qual(scopePath, "Scope")).Call(jen.Id(e.receiver()))
}

func (e *emitter) declareMethod(name string) *jen.Statement {
	return e.out.Func().Params(jen.Id(e.receiver()).Add(e.self())).Id(name)
}

// wrapperType writes the scope's type, its constructor and its common methods.
func (e *emitter) wrapperType() {
	s, out := e.scope, e.out
	out.doc(wrap("%s is a private communication context with the messages and collectives that %s declares.", s.Name, s.Struct.Name()), s.Doc)
	out.directive(scopes.StampPrefix + s.Name + " " + s.Fingerprint())
	out.Type().Add(e.generic(s.Name)).Qual(scopePath, "Scope")

	made := func(call *jen.Statement) []jen.Code {
		return []jen.Code{
			jen.List(jen.Id("made"), jen.Err()).Op(":=").Add(call),
			jen.Return(jen.Parens(e.self()).Call(jen.Id("made")), jen.Err()),
		}
	}
	out.doc(wrap("%s makes a scope on the ranks of parent, whose traffic can match no other. "+
		"It is collective, and fails with mpi.ErrMismatch unless all ranks were built from the same declaration.", Constructor(s.Scope)))
	out.directive(scopes.CallPrefix + "Dup" + e.travels())
	declaration := jen.Op("&").Id(e.private("declaration"))
	if s.TypeParams != nil {
		declaration = e.instance(e.private("declaration")).Call()
	}
	out.Func().Add(e.generic(Constructor(s.Scope))).Params(jen.Id("parent").Op("*").Qual(mpiPath, "Comm")).Params(e.self(), jen.Error()).
		Block(made(jen.Qual(scopePath, "New").Call(jen.Id("parent"), declaration))...)

	common := func(name, doc, roles string) *jen.Statement {
		out.doc(wrap("%s %s", name, doc))
		out.directive(scopes.CallPrefix + name + roles)
		return e.declareMethod(name)
	}
	common("Rank", "returns this rank's number in the scope.", "").Params().Int().
		Block(jen.Return(e.plumbing().Dot("Comm").Call().Dot("Rank").Call()))
	common("Size", "returns the number of ranks in the scope.", "").Params().Int().
		Block(jen.Return(e.plumbing().Dot("Comm").Call().Dot("Size").Call()))
	if !s.Omitted["Comm"] {
		common("Comm", "returns the scope's ranks, for plain calls, grids and other scopes. "+
			"No call on it matches a field's traffic. It is freed with the scope.", "").Params().Op("*").Qual(mpiPath, "Comm").
			Block(jen.Return(e.plumbing().Dot("Comm").Call()))
	}
	common("Dup", "makes another instance of the scope on the same ranks. It is collective.", "").
		Params().Params(e.self(), jen.Error()).Block(made(e.plumbing().Dot("Dup").Call())...)
	common("Split", "makes an instance of the scope for each color, with its ranks in the order of key. "+
		"It is collective. The color mpi.Undefined gives nil.", " color=color order=key").
		Params(jen.List(jen.Id("color"), jen.Id("key")).Int()).Params(e.self(), jen.Error()).
		Block(made(e.plumbing().Dot("Split").Call(jen.Id("color"), jen.Id("key")))...)
	common("WithContext", "returns the same scope with blocking calls that end with ctx.", "").
		Params(jen.Id("ctx").Qual("context", "Context")).Add(e.self()).
		Block(jen.Return(jen.Parens(e.self()).Call(e.plumbing().Dot("WithContext").Call(jen.Id("ctx")))))
	if hasTransfers(s.Scope) && !s.Omitted["NewExchange"] {
		common("NewExchange", "plans an exchange among the scope's ranks, as mpi.NewExchange does. It is collective. "+
			"A transfer of a field pairs only with one of the same field.", "").
			Params(jen.Id("transfers").Op("...").Qual(mpiPath, "Transfer")).Params(jen.Op("*").Qual(mpiPath, "Exchange"), jen.Error()).
			Block(jen.Return(e.plumbing().Dot("NewExchange").Call(jen.Id("transfers"))))
	}
	common("Free", "releases the scope. It is local, and harmless on a nil or freed scope.", "").Params().Error().
		Block(jen.Return(e.plumbing().Dot("Free").Call()))
}

// guard writes code that compiles only while the types are as they were.
func (e *emitter) guard() {
	e.out.Line()
	e.out.Func().Add(e.generic("_")).Params().BlockFunc(func(g *jen.Group) {
		g.Comment("An error here means that a declaration has changed: run go generate.")
		declared := e.instance(e.scope.Struct.Name()).Values()
		e.guardType(g, e.scope.Struct.Type(), declared)
		for _, f := range e.scope.Fields {
			if !f.Var.Exported() { // or linters would call it unused
				g.Id("_").Op("=").Add(declared).Dot(f.Var.Name())
			}
		}
		for _, t := range e.scope.Named {
			switch resolved := e.resolved(t.Go); {
			case !t.TravelsByDefinition() || !e.nameable(resolved):
			case t.Skipped != nil:
				e.guardType(g, resolved, e.spell(resolved).Values())
			default:
				e.guardType(g, resolved, nil)
			}
		}
	})
}

// guardType assigns a value of t, if it is given one, and else uses a conversion, which ignores tags.
func (e *emitter) guardType(g *jen.Group, t types.Type, value *jen.Statement) {
	tags := value != nil
	underlying := e.resolved(t.Underlying())
	if !e.nameable(underlying) {
		return
	}
	var want *jen.Statement
	if st, ok := underlying.(*types.Struct); ok {
		want = e.spellStruct(st, tags)
	} else {
		want = e.spell(underlying)
	}
	if tags {
		g.Var().Id("_").Add(want).Op("=").Add(value)
	} else {
		g.Id("_").Op("=").Parens(jen.Op("*").Add(want)).Call(jen.Parens(jen.Op("*").Add(e.spell(t))).Call(jen.Nil()))
	}
}

// lines is the format of a composite literal with an element on each line.
var lines = jen.Options{Open: "{", Close: "}", Separator: ",", Multi: true}

func keyed(key string, value jen.Code) jen.Code { return jen.Id(key).Op(":").Add(value) }

// declaration writes what the ranks compare when they make the scope.
func (e *emitter) declaration() {
	var fields, named, customs []jen.Code
	for _, c := range e.scope.Codecs {
		customs = append(customs, jen.Id(e.customName(c)))
	}
	for _, f := range e.scope.Fields {
		parts := []jen.Code{keyed("Name", jen.Lit(f.Name())), keyed("Text", jen.Lit(f.Text()))}
		if f.Keyed {
			parts = append(parts, keyed("Keyed", jen.True()))
		}
		if f.Generic {
			parts = append(parts, keyed("Generic", jen.Qual(scopePath, "Reflect").Types(e.spell(f.Var.Type())).Call(customs...)))
		}
		if f.Generic && f.Shape != scopes.Coded && f.Op != nil && f.Op.Func != nil {
			parts = append(parts, keyed("Op", e.newOp(f.Op)))
		}
		fields = append(fields, jen.Values(parts...))
	}
	for _, t := range e.scope.Named {
		named = append(named, jen.Values(keyed("Name", jen.Lit(t.String())), keyed("Text", jen.Lit(t.Definition()))))
	}
	literal := jen.Qual(scopePath, "Declaration").CustomFunc(lines, func(g *jen.Group) {
		g.Add(keyed("Name", jen.Lit(e.scope.Name)))
		g.Add(keyed("Fields", jen.Index().Qual(scopePath, "Field").Custom(lines, fields...)))
		if named != nil {
			g.Add(keyed("Types", jen.Index().Qual(scopePath, "Type").Custom(lines, named...)))
		}
	})
	e.out.Line()
	if name := e.private("declaration"); e.scope.TypeParams == nil {
		e.out.Var().Id(name).Op("=").Add(literal)
	} else {
		e.out.Func().Add(e.generic(name)).Params().Op("*").Qual(scopePath, "Declaration").Block(jen.Return(jen.Op("&").Add(literal)))
	}
}
