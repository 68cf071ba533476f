package emit

import (
	"github.com/dave/jennifer/jen"

	"github.com/mpivet/mpivet/internal/scopes"
)

// op returns the op of a field: an mpi.Op, or for an encoded type a function.
func (e *emitter) op(f *scopes.Field) jen.Code {
	switch {
	case f.Op.Builtin != "":
		return jen.Qual(mpiPath, f.Op.Builtin)
	case !f.Generic:
		return jen.Id(e.private("op", f.Name()))
	case f.Shape == scopes.Coded:
		return e.instance(e.private("op", f.Name())).Call()
	}
	return e.port(f).Dot("Op").Call()
}

// declareOp writes what holds a field's op, unless that is built in or in the scope's declaration.
func (e *emitter) declareOp(f *scopes.Field) {
	if f.Op == nil || f.Op.Builtin != "" || f.Generic && f.Shape != scopes.Coded {
		return
	}
	name, operand := e.private("op", f.Name()), e.spell(f.Op.Operand)
	// From this type the compiler infers a generic function's type arguments.
	typ := jen.Func().Params(jen.Id("a"), jen.Id("b").Add(operand)).Add(operand)
	e.out.Line()
	switch {
	case f.Generic:
		e.out.Func().Add(e.generic(name)).Params().Add(typ).Block(jen.Return(e.opFunction(f.Op)))
	case f.Shape != scopes.Coded:
		e.out.Var().Id(name).Op("=").Add(e.newOp(f.Op))
	case f.Op.Func.Signature().TypeParams() != nil:
		e.out.Var().Id(name).Add(typ).Op("=").Add(e.opFunction(f.Op))
	default:
		e.out.Var().Id(name).Op("=").Add(e.opFunction(f.Op))
	}
}

func (e *emitter) newOp(op *scopes.Op) jen.Code {
	call := jen.Qual(mpiPath, "NewOp")
	if op.Func.Signature().TypeParams() != nil {
		call.Types(e.spell(op.Operand))
	}
	return call.Call(jen.Lit(op.Name), e.opFunction(op))
}

func (e *emitter) opFunction(op *scopes.Op) jen.Code {
	switch {
	case op.Func == nil:
		return jen.Qual(scopePath, scopes.Capitalize(op.Name))
	case op.Receiver != nil:
		return e.spell(op.Receiver).Dot(op.Func.Name())
	}
	return e.function(op.Func).TypesFunc(func(g *jen.Group) {
		for _, arg := range op.TypeArgs {
			g.Add(e.spell(arg))
		}
	})
}
