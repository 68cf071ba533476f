package emit

import (
	"github.com/dave/jennifer/jen"

	"github.com/mpivet/mpivet/internal/scopes"
)

var windowMethod = method{call: "NewWindow", doc: "makes a window with n zeroed elements on this rank, as mpi.NewWindow does. " +
	"It is collective, and pairs only with a call for the same field."}

// window writes the one method of a window's field.
func (e *emitter) window(f *scopes.Field) {
	name := windowMethod.name(f)
	e.out.doc(wrap("%s %s", name, windowMethod.doc), f.Doc)
	e.out.directive(scopes.CallPrefix + windowMethod.call + " field=" + f.Name())
	window := jen.Op("*").Qual(mpiPath, "Window").Types(e.spell(e.resolved(f.Type.Elem.Go)))
	e.declareMethod(name).Params(jen.Id("n").Int()).Params(jen.Id("out").Add(window), jen.Err().Error()).Block(
		jen.Err().Op("=").Qual(scopePath, "NewWindow").Call(e.port(f), jen.Id("n"), jen.Op("&").Id("out")),
		jen.Return(jen.Id("out"), jen.Err()))
}
