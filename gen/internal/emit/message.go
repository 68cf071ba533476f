package emit

import (
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/mpivet/mpivet/internal/scopes"
)

// recvAny writes Recv, which takes the next message of any field, and the types that it returns.
func (e *emitter) recvAny() {
	if e.scope.Types == nil || e.scope.Omitted["Recv"] {
		return
	}
	e.messageTypes()
	messages, union, cases := e.scope.Messages(), e.scope.Types[0], e.scope.Types[1:]

	directive := []string{"RecvAny", "source=source", "recv=result"}
	for i, f := range messages {
		directive = append(directive, "case="+f.Name()+":"+cases[i])
	}
	e.out.doc(wrap("Recv receives the next message of any field from source, which may be mpi.AnySource. " +
		"One sender's messages come in the order sent, whatever their fields. For a keyed field, the status's Tag is the key."))
	e.out.directive(scopes.CallPrefix + strings.Join(directive, " "))
	e.declareMethod("Recv").Params(jen.Id("source").Int()).Params(e.instance(union), jen.Qual(mpiPath, "Status"), jen.Error()).Block(
		jen.List(jen.Id("next"), jen.Id("status"), jen.Err()).Op(":=").Add(e.plumbing()).Dot("Next").Call(jen.Id("source")),
		jen.Switch(jen.Id("next").Dot("Field")).BlockFunc(func(g *jen.Group) {
			for i, f := range messages {
				into := jen.Op("&").Id("got").Dot("Value")
				take := jen.Id("next").Dot("Recv").Call(into)
				if f.Shape == scopes.Coded {
					take = e.mover(f).Dot("Take").Call(jen.Id("next"), into)
				}
				g.Case(jen.Lit(f.Index)).Block(
					jen.Var().Id("got").Add(e.instance(cases[i])),
					jen.If(jen.List(jen.Id("status"), jen.Err()).Op("=").Add(take), jen.Err().Op("==").Nil()).
						Block(jen.Return(jen.Id("got"), jen.Id("status"), jen.Nil())))
			}
		}),
		jen.Return(jen.Nil(), jen.Id("status"), jen.Err()))
}

func (e *emitter) messageTypes() {
	union, cases := e.scope.Types[0], e.scope.Types[1:]
	// The method's parameters keep apart the messages of different instances of a generic scope.
	seal := jen.Id("is" + scopes.Capitalize(union)).Params(e.typeArgs()...)

	e.out.doc(wrap("%s is what %s.Recv returns: one of %s.", union, e.scope.Name, strings.Join(cases, ", ")))
	e.out.Type().Add(e.generic(union)).Interface(seal)
	for i, f := range e.scope.Messages() {
		e.out.doc(wrap("%s is a message of the field %s.", cases[i], f.Var.Name()), f.Doc)
		e.out.Type().Add(e.generic(cases[i])).Struct(jen.Id("Value").Add(e.spell(f.Var.Type())))
		e.out.Line()
		e.out.Func().Params(e.instance(cases[i])).Add(seal).Block()
	}
}
