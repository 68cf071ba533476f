package emit

import (
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/mpivet/mpivet/internal/scopes"
)

// A signature collects the parts of one wrapper as its arguments are worked out.
type signature struct {
	method
	field *scopes.Field

	params []jen.Code
	args   []jen.Code // of the call that the wrapper makes
	roles  []string   // for the //mpi:call directive
	result jen.Code   // the type of the returned value, if any
	to     string     // where the received value goes, for the doc
	notes  []string   // further sentences of the doc
}

func (s *signature) param(name string, typ jen.Code, role string) {
	s.params = append(s.params, jen.Id(name).Add(typ))
	if role != "" {
		s.roles = append(s.roles, role+"="+name)
	}
}

// method writes one wrapper of a field.
func (e *emitter) method(m method, f *scopes.Field) {
	if m.suffix == "View" && !e.nameable(e.resolved(f.Type.Elem.Go)) {
		return
	}
	if m == windowMethod {
		e.window(f)
		return
	}
	s := &signature{method: m, field: f}
	for _, arg := range strings.Fields(m.args) {
		s.args = append(s.args, e.argument(s, arg))
	}
	call := e.call(s)
	if s.recv == returned {
		s.roles = append(s.roles, "recv=result")
	}
	if f.Kind != scopes.Message && f.Kind != scopes.Barrier {
		s.notes = append(s.notes, "It is collective.")
	}

	name, op := m.name(f), ""
	if f.Op != nil {
		op = f.Op.Name
	}
	doc := strings.NewReplacer("$to", s.to, "$op", op).Replace(m.doc)
	e.out.doc(wrap("%s %s %s", name, doc, strings.Join(s.notes, " ")), f.Doc)
	e.out.directive(scopes.CallPrefix + strings.Join(append([]string{m.call, "field=" + f.Name()}, s.roles...), " "))

	decl, status := e.declareMethod(name).Params(s.params...), jen.Qual(mpiPath, "Status")
	switch hasStatus := strings.Contains(m.args, "source"); {
	case m.isTransfer():
		decl.Qual(mpiPath, "Transfer").Block(jen.Return(call))
	case m.nonblocking():
		decl.Op("*").Qual(mpiPath, "Request").Block(jen.Return(call))
	case m.call == "Iprobe":
		decl.Params(status, jen.Bool(), jen.Error()).Block(jen.Return(call))
	case m.call == "Bcast" && m.recv == returned:
		decl.Params(e.spell(f.Var.Type()), jen.Error()).Block(jen.Return(call))
	case m.recv == returned && hasStatus:
		decl.Params(jen.Id("out").Add(s.result), jen.Id("status").Add(status), jen.Err().Error()).Block(
			jen.List(jen.Id("status"), jen.Err()).Op("=").Add(call),
			jen.Return(jen.Id("out"), jen.Id("status"), jen.Err()))
	case m.recv == returned:
		decl.Params(jen.Id("out").Add(s.result), jen.Err().Error()).Block(
			jen.Err().Op("=").Add(call),
			jen.Return(jen.Id("out"), jen.Err()))
	case hasStatus:
		decl.Params(status, jen.Error()).Block(jen.Return(call))
	default:
		decl.Error().Block(jen.Return(call))
	}
}

// argument returns one argument of the wrapper's call, and adds the parameter that it comes from.
func (e *emitter) argument(s *signature, arg string) jen.Code {
	f := s.field
	switch arg {
	case "send", "sendEach":
		return e.sendArgument(s, arg == "sendEach")
	case "recv", "recvEach":
		return e.recvArgument(s, arg == "recvEach")
	case "sendView", "recvView":
		return e.viewArgument(s, strings.TrimSuffix(arg, "View"))
	case "lend":
		typ := e.spell(f.Var.Type())
		if f.Shape == scopes.Value {
			typ = jen.Op("*").Add(typ)
		}
		s.param("v", typ, "send")
		return jen.Id("v")
	case "op":
		if f.Op.Builtin != "" && !f.Op.Matrix {
			s.roles = append(s.roles, "builtin="+f.Op.Builtin)
		}
		return e.op(f)
	case "tag", "sendTag", "recvTag":
		if !f.Keyed {
			return jen.Lit(f.Index)
		}
		if s.isTransfer() {
			s.notes = append(s.notes, "It pairs only with a transfer of the same key, from 0 to mpi.MaxTag.")
		} else if arg != "recvTag" {
			s.notes = append(s.notes, "A send matches only a receive with the same key, from 0 to mpi.MaxTag, or with mpi.AnyTag.")
		}
		arg = strings.NewReplacer("tag", "key", "Tag", "Key").Replace(arg)
	}
	s.param(arg, jen.Int(), strings.ToLower(arg))
	return jen.Id(arg)
}

func (e *emitter) sendArgument(s *signature, each bool) jen.Code {
	name, typ, shape := "v", e.spell(s.field.Var.Type()), s.field.Shape
	if each {
		name, typ = "parts", jen.Index().Add(typ)
	}
	role, copied := "send", shape == scopes.Coded || shape == scopes.Value && !each
	if s.nonblocking() && copied {
		role = ""
		s.notes = append(s.notes, "It takes a copy of "+name+" before it returns.")
	} else if s.nonblocking() {
		s.notes = append(s.notes, "Until the request completes, "+name+" may only be read.")
	}
	s.param(name, typ, role)
	if shape == scopes.Value && !each && s.call != "Bcast" {
		return jen.Op("&").Id(name) // in an interface, the value would be copied again
	}
	return jen.Id(name)
}

func (e *emitter) recvArgument(s *signature, each bool) jen.Code {
	typ := e.spell(s.field.Var.Type())
	if each {
		typ = jen.Index().Add(typ)
	}
	if s.recv == returned {
		s.result = typ
		return jen.Op("&").Id("out")
	}
	name := "buf"
	s.to = name
	if s.recv == byPointer || s.field.Shape != scopes.Buffer && !each {
		name, typ, s.to = "into", jen.Op("*").Add(typ), "*into"
	} else if s.field.Kind == scopes.Message && !s.isTransfer() {
		s.notes = append(s.notes, "A message longer than buf is mpi.ErrTruncated.")
	} else {
		s.notes = append(s.notes, "The length of buf must be exact.")
	}
	if s.nonblocking() {
		s.notes = append(s.notes, "Until the request completes, "+s.to+" may not be touched.")
	}
	s.param(name, typ, "recv")
	return jen.Id(name)
}

func (e *emitter) viewArgument(s *signature, role string) jen.Code {
	name := "view"
	if len(s.params) > 0 {
		name = role + "View"
	}
	if s.to = name; s.nonblocking() {
		s.notes = append(s.notes, "Its elements are in flight until the request completes.")
	}
	s.param(name, jen.Op("*").Qual(mpiPath, "View").Types(e.spell(e.resolved(s.field.Type.Elem.Go))), role)
	return jen.Id(name)
}

// call returns the wrapper's call: to package mpi where that does the whole
// job, and else to its counterpart in package scope.
func (e *emitter) call(s *signature) jen.Code {
	f := s.field
	name, withPort := s.call, append([]jen.Code{e.port(f)}, s.args...)
	switch {
	case f.Kind == scopes.Barrier || name == "Probe" || name == "Iprobe":
	case f.Shape == scopes.Coded || f.Shape == scopes.Buffer && f.Kind.PerRank():
		if name == "Bcast" {
			name += s.suffix
		}
		return e.mover(f).Dot(name).Call(withPort...)
	case f.Kind == scopes.Exscan && f.Shape == scopes.Buffer && s.recv == inPlace:
		return jen.Qual(scopePath, "ExscanSlice").Call(withPort...)
	case f.Kind == scopes.Alltoall || f.Kind == scopes.ReduceScatter || f.Kind == scopes.Exscan || name == "Bcast" && s.recv == returned:
		return jen.Qual(scopePath, name).Call(withPort...)
	}
	return e.port(f).Dot(name).Call(s.args...)
}

// port returns the communicator of a field.
func (e *emitter) port(f *scopes.Field) *jen.Statement {
	return e.plumbing().Dot("Field").Call(jen.Lit(f.Index))
}
