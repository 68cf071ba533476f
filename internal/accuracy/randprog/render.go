package randprog

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// A storage says where the outermost variables of a function live.
type storage int

const (
	inLocals storage = iota
	inFields
	inPackage
)

// maxHelperDepth bounds how many helpers lie between a function and one of its statements.
const maxHelperDepth = 3

// A renderer turns trees into source.
type renderer struct {
	*generator
	packages  []*strings.Builder // main first; each may import the later ones
	outlining float64            // how likely a statement is to move into a helper
	supported map[string]bool    // the support declarations in use
}

// A scope is the place where a statement is rendered.
type scope struct {
	fn      *function
	storage storage
	state   string // the name of the struct, or the prefix of the package-level variables
	level   int    // the package
	elem    string // the spelling of ELEM
	results string // what a return gives before its error
	depth   int
}

func (s scope) isLocal(name string) bool { return s.storage == inLocals || !s.fn.vars[name].outermost }

func (s scope) ref(name string) string {
	switch {
	case s.isLocal(name):
		return name
	case s.storage == inFields:
		return "s." + name
	}
	return s.state + "_" + name
}

// expand replaces all placeholders but BODY.
func (r *renderer) expand(s scope, text string) string {
	text = variableRef.ReplaceAllStringFunc(text, func(ref string) string { return s.ref(ref[1:]) })
	text = supportRef.ReplaceAllStringFunc(text, func(ref string) string {
		r.supported[ref[1:]] = true
		return qualify(s.level, len(r.packages)-1, ref[1:])
	})
	return strings.NewReplacer("ELEM", s.elem, "RETURN ", "return "+s.results).Replace(text)
}

func packageName(level int) string { return fmt.Sprint("layer", level) }

// qualify spells, in package from, a name that package to declares.
func qualify(from, to int, name string) string {
	if from == to {
		return name
	}
	return packageName(to) + "." + name
}

func (r *renderer) declare(level int, format string, args ...any) {
	fmt.Fprintf(r.packages[level], format+"\n\n", args...)
}

// deeper returns level or, at times, the next one.
func (r *renderer) deeper(level int) int {
	if level+1 < len(r.packages) && r.oneIn(3) {
		return level + 1
	}
	return level
}

// function declares fn and returns its name as package from spells it.
func (r *renderer) function(fn *function, from int) string {
	s := scope{fn: fn, elem: fn.elem, level: max(fn.level, from), state: r.unique("state")}
	if fn.level == 0 {
		s.level = r.deeper(from)
	}
	s.storage = []storage{inLocals, inLocals, inLocals, inFields, inFields, inPackage}[r.IntN(6)]
	var vars strings.Builder
	for _, name := range slices.Sorted(maps.Keys(fn.vars)) {
		if !s.isLocal(name) {
			fmt.Fprintln(&vars, strings.TrimPrefix(s.ref(name), "s."), r.expand(s, fn.vars[name].typ))
		}
	}
	prologue := ""
	switch s.storage {
	case inFields:
		r.declare(s.level, "type %s struct {\n%s}", s.state, &vars)
		prologue = "s := &" + s.state + "{c: c, cfg: cfg}\n"
	case inPackage:
		r.declare(s.level, "var (\n%s)", &vars)
		prologue = r.expand(s, "$c, $cfg = c, cfg\n")
	}
	name, body := r.unique("Phase"), r.block(s, fn.body)
	end := r.mark("return nil\n}", slices.ContainsFunc(fn.body, func(n *node) bool { return n.faulty }))
	r.declare(s.level, "func %s(c *mpi.Comm, cfg %s) error {\n%s%s\n%s", name, r.expand(s, "#Config"), prologue, body, end)
	return qualify(from, s.level, name)
}

// mark labels the lines of text as places where the fault may be reported.
func (r *renderer) mark(text string, faulty bool) string {
	if !faulty {
		return text
	}
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		if line != "BODY" && line != "" {
			lines[i] += " // BUG: " + r.fault.Check
		}
	}
	return strings.Join(lines, "\n")
}

func (r *renderer) block(s scope, nodes []*node) string {
	var statements []string
	for _, n := range nodes {
		statements = append(statements, r.statement(s, n))
	}
	return strings.Join(statements, "\n")
}

func (r *renderer) statement(s scope, n *node) string {
	pinned := n.contains(func(m *node) bool { return m.pinned })
	if pinned || s.depth == maxHelperDepth || r.Float64() >= r.outlining {
		return r.inline(s, n)
	}
	s.depth++
	if n.defines == nil && r.oneIn(4) {
		return r.closure(s, n)
	}
	return r.helper(s, n)
}

func (r *renderer) inline(s scope, n *node) string {
	text := n.text
	switch {
	case n.callee != nil:
		text = checked("err", r.function(n.callee, s.level)+"("+text+", $cfg)")
	case n.defines != nil:
		text = definition(s, n.defines, text, n.fallible)
	}
	text = r.mark(r.expand(s, text), n.leadsToFault())
	if n.literal {
		s.results = ""
	}
	for _, body := range n.bodies {
		text = strings.Replace(text, "BODY", r.block(s, body), 1)
	}
	return text
}

const returnOnError = "\nif err != nil {\nRETURN err\n}"

func definition(s scope, v *variable, value string, fallible bool) string {
	switch local := s.isLocal(v.name); {
	case fallible && local:
		return v.name + ", err := " + value + returnOnError
	case fallible:
		return v.name + ", err := " + value + returnOnError + "\n$" + v.name + " = " + v.name
	case !local:
		return "$" + v.name + " = " + value
	case value == "nil":
		return "var " + v.name + " " + v.typ
	case v.typ == "any":
		return "var " + v.name + " any = " + value
	}
	return v.name + " := " + value
}
