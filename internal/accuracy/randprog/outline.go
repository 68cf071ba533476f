package randprog

import (
	"fmt"
	"slices"
	"strings"
)

// closure renders n in a function literal that is called directly or as a callback.
func (r *renderer) closure(s scope, n *node) string {
	text := checked("err", "#Traced(func() error {\nBODY\nreturn nil\n})")
	switch name := r.unique("do"); {
	case !n.fails():
		text = name + " := func() {\nBODY\n}\n" + name + "()"
	case r.oneIn(2):
		text = name + " := func() error {\nBODY\nreturn nil\n}\n" + checked("err", name+"()")
	}
	text = r.mark(r.expand(s, text), n.leadsToFault())
	s.results = ""
	return strings.Replace(text, "BODY", r.statement(s, n), 1)
}

// A signature lists the local variables that a helper takes and gives back.
type signature struct {
	params, results []string
	fails           bool
}

func signatureOf(s scope, n *node) signature {
	shared := func(name string) bool { return !s.isLocal(name) }
	results := n.free(assignment)
	if n.defines != nil {
		results = []string{n.defines.name}
	}
	return signature{slices.DeleteFunc(n.free(variableRef), shared), slices.DeleteFunc(results, shared), n.fails()}
}

// spell returns the parameters and results as a declaration has them.
func (sig signature) spell(fn *function) string {
	var params, results []string
	for _, name := range sig.params {
		params = append(params, name+" "+fn.vars[name].typ)
	}
	for _, name := range sig.results {
		results = append(results, fn.vars[name].typ)
	}
	if sig.fails {
		results = append(results, "error")
	}
	return "(" + strings.Join(params, ", ") + ") (" + strings.Join(results, ", ") + ")"
}

// helper moves n into a function or method, and returns the statement that calls it.
func (r *renderer) helper(s scope, n *node) string {
	sig, name, inner := signatureOf(s, n), r.unique("Step"), s
	if s.storage == inLocals {
		inner.level = r.deeper(s.level)
	}
	spelled := sig.spell(s.fn)
	head, callee := name, qualify(s.level, inner.level, name)
	switch {
	case s.storage == inFields:
		head, callee = "(s *"+s.state+") "+name, "s."+name
	case s.elem == "E" || s.storage == inLocals && strings.Contains(spelled, "ELEM") && r.oneIn(3):
		inner.elem = "E"
		head, callee = name+"[E #Number]", callee+"[ELEM]"
	case r.oneIn(4):
		r.declare(inner.level, "type %ser interface {\n%[1]s%s\n}", name, r.expand(inner, spelled))
		r.declare(inner.level, "type impl%s struct{}\n\nfunc New%[1]s() %[1]ser { return impl%[1]s{} }", name)
		head, callee = "(impl"+name+") "+name, qualify(s.level, inner.level, "New"+name)+"()."+name
	}

	results := slices.Clone(sig.results)
	inner.results = ""
	for _, result := range sig.results {
		if n.defines != nil {
			result = zero(n.defines.typ)
		}
		inner.results += r.expand(inner, result) + ", "
	}
	if sig.fails {
		results = append(results, "nil")
	}
	end := "}"
	if len(results) > 0 {
		end = "return " + strings.Join(results, ", ") + "\n}"
	}
	faulty := n.leadsToFault()
	r.declare(inner.level, "func %s {\n%s\n%s", r.expand(inner, head+spelled), r.statement(inner, n), r.mark(end, faulty))
	call := callee + "(" + strings.Join(sig.params, ", ") + ")"
	return r.mark(r.expand(s, r.useResults(s, n, sig, call)), faulty)
}

// useResults returns the statement that stores what the call of n's helper returns.
func (r *renderer) useResults(s scope, n *node, sig signature, call string) string {
	results := strings.Join(sig.results, ", ")
	switch {
	case results == "" && sig.fails:
		return checked("err", call)
	case results == "":
		return call
	case n.defines != nil:
		return definition(s, n.defines, call, sig.fails)
	case !sig.fails:
		return results + " = " + call
	}
	var temporaries []string
	for _, name := range sig.results {
		temporaries = append(temporaries, r.unique(name+"_"))
	}
	return fmt.Sprintf("%s, err := %s%s\n%s = %[1]s", strings.Join(temporaries, ", "), call, returnOnError, results)
}

// zero spells the zero value of a type that a fallible call can return.
func zero(typ string) string {
	switch typ {
	case "bool":
		return "false"
	case "int", "float64", "ELEM":
		return "0"
	case "mpi.Status":
		return "mpi.Status{}"
	}
	return "nil"
}
