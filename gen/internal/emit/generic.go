package emit

import (
	"strconv"

	"github.com/dave/jennifer/jen"

	"github.com/mpivet/mpivet/internal/scopes"
)

// generic returns a name followed by the scope's type parameters, if it has any.
func (e *emitter) generic(name string) *jen.Statement {
	var params []jen.Code
	for p := range e.scope.TypeParams.TypeParams() {
		params = append(params, jen.Id(p.Obj().Name()).Add(e.spell(p.Constraint())))
	}
	return jen.Id(name).Types(params...)
}

func (e *emitter) typeArgs() []jen.Code {
	var args []jen.Code
	for p := range e.scope.TypeParams.TypeParams() {
		args = append(args, jen.Id(p.Obj().Name()))
	}
	return args
}

// instance returns the name of something that [emitter.generic] declared, as its users spell it.
func (e *emitter) instance(name string) *jen.Statement { return jen.Id(name).Types(e.typeArgs()...) }

// mover returns what moves the values of a field that are not handed straight to package mpi.
func (e *emitter) mover(f *scopes.Field) *jen.Statement {
	if f.Generic {
		return e.instance(e.private("mover", f.Name())).Call(e.port(f))
	}
	return jen.Id(e.private("mover", f.Name()))
}

// declareMover writes the mover of a field that needs one, and its codec.
func (e *emitter) declareMover(f *scopes.Field) error {
	var kind string
	switch {
	case f.Shape == scopes.Coded && f.Op != nil && f.Op.Matrix:
		kind = "Matrices"
	case f.Shape == scopes.Coded && !f.Generic:
		return e.codec(f)
	case f.Shape == scopes.Coded:
		kind = "Coded"
	case f.Shape == scopes.Buffer && f.Kind.PerRank():
		kind = "Slices"
	default:
		return nil
	}
	name, types := e.private("mover", f.Name()), []jen.Code{e.spell(f.Var.Type())}
	made := jen.Qual(scopePath, kind+"Of").Types(types...)
	e.out.Line()
	if !f.Generic {
		e.out.Var().Id(name).Op("=").Add(made).Call()
		return nil
	}
	// No variable can have a type parameter, so the scope holds the codec that it built.
	if kind == "Slices" {
		types = append(types, e.spell(f.Type.Elem.Go))
		made.Call()
	} else {
		made.Call(jen.Id("_port"))
	}
	e.out.Func().Add(e.generic(name)).Params(jen.Id("_port").Op("*").Qual(scopePath, "Port")).
		Qual(scopePath, kind).Types(types...).Block(jen.Return(made))
	return nil
}

// travels tells the analyzers which of the constructor's type arguments must be able to travel.
func (e *emitter) travels() (words string) {
	for _, index := range e.scope.Travels() {
		words += " travels=" + strconv.Itoa(index)
	}
	for _, c := range e.scope.Codecs {
		if words != "" {
			words += " codec=" + c.TypeName()
		}
	}
	return words
}
