package randprog

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// The text of a statement is Go with these placeholders:
//
//	$name   a variable of the function
//	#Name   a declaration from the support table
//	ELEM    the function's numeric element type
//	RETURN  a return from the function, whose last result is an error
//	BODY    the next nested block
var (
	variableRef = regexp.MustCompile(`\$(\w+)`)
	assignment  = regexp.MustCompile(`&\$(\w+)|\$(\w+)(?: [-+*/]?= |\+\+)`)
)

// A function is a motif, a context or a sequence of them. Its parameters are $c and $cfg.
type function struct {
	body  []*node
	vars  map[string]*variable
	elem  string
	level int // the least depth of its package below main
}

type variable struct {
	name, typ string
	outermost bool // it is not declared in a nested block, so it may become a field
}

// A node is a statement.
type node struct {
	text     string
	bodies   [][]*node
	defines  *variable // text is this variable's initial value
	fallible bool      // that value comes with an error
	index    *variable // text declares this variable for the bodies
	callee   *function // text is the communicator with which to call this function
	pinned   bool      // it means something else in another function: break, defer, an early return
	literal  bool      // the bodies belong to function literals that return an error
	faulty   bool
}

// contains reports whether f holds for n or a statement nested in it.
func (n *node) contains(f func(*node) bool) bool {
	return f(n) || slices.ContainsFunc(slices.Concat(n.bodies...), func(m *node) bool { return m.contains(f) })
}

// leadsToFault reports whether a finding may fairly be reported at n.
func (n *node) leadsToFault() bool {
	return n.contains(func(m *node) bool {
		return m.faulty || m.callee != nil && slices.ContainsFunc(m.callee.body, (*node).leadsToFault)
	})
}

// fails reports whether n can return an error.
func (n *node) fails() bool {
	return n.fallible || n.callee != nil || strings.Contains(n.text, "RETURN") ||
		!n.literal && slices.ContainsFunc(slices.Concat(n.bodies...), (*node).fails)
}

// free returns the names, in order, that pattern finds in n and that n does not declare.
func (n *node) free(pattern *regexp.Regexp) []string {
	var names, declared []string
	n.contains(func(m *node) bool {
		text := m.text
		if m.callee != nil {
			text += ", $cfg"
		}
		for _, match := range pattern.FindAllStringSubmatch(text, -1) {
			if name := strings.Join(match[1:], ""); !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
		for _, v := range []*variable{m.defines, m.index} {
			if v != nil {
				declared = append(declared, v.name)
			}
		}
		return false
	})
	return slices.DeleteFunc(names, func(name string) bool { return slices.Contains(declared, name) })
}

// A builder appends statements to a function.
type builder struct {
	*generator
	fn     *function
	block  *[]*node
	faulty bool // this function gets the program's fault
}

func (g *generator) function(build func(*builder)) *function {
	fn := &function{
		elem: g.pick("float64", "float32", "int", "int32", "int64", "uint8"),
		vars: map[string]*variable{
			"c":   {"c", "*mpi.Comm", true},
			"cfg": {"cfg", "#Config", true},
		},
	}
	build(&builder{generator: g, fn: fn, block: &fn.body})
	return fn
}

// has reports whether to inject one of the named faults here.
func (b *builder) has(names ...string) bool {
	return b.faulty && slices.Contains(names, b.fault.Name)
}

// unless returns right, or wrong if the named fault is to be injected here.
func (b *builder) unless(name, wrong, right string) string {
	if b.has(name) {
		return wrong
	}
	return right
}

func (b *builder) add(n *node, bodies ...func()) *node {
	n.faulty = b.faulty
	outer := b.block
	*outer = append(*outer, n)
	for _, build := range bodies {
		b.block = new([]*node)
		build()
		n.bodies = append(n.bodies, *b.block)
	}
	b.block = outer
	return n
}

func (b *builder) declare(name, typ string, outermost bool) *variable {
	if b.fn.vars[name] != nil {
		name = b.unique(name)
	}
	b.fn.vars[name] = &variable{name, typ, outermost}
	return b.fn.vars[name]
}

// let defines a variable and returns its placeholder.
func (b *builder) let(name, typ, format string, args ...any) string {
	v := b.declare(name, typ, b.block == &b.fn.body)
	b.add(&node{text: fmt.Sprintf(format, args...), defines: v})
	return "$" + v.name
}

// get is like let for a call that also returns an error.
func (b *builder) get(name, typ, format string, args ...any) string {
	ref := b.let(name, typ, format, args...)
	(*b.block)[len(*b.block)-1].fallible = true
	return ref
}

// do adds a simple statement.
func (b *builder) do(format string, args ...any) { b.add(&node{text: fmt.Sprintf(format, args...)}) }

// pin adds a statement that must stay in the function.
func (b *builder) pin(format string, args ...any) {
	b.add(&node{text: fmt.Sprintf(format, args...), pinned: true})
}

func checked(results, call string) string {
	return "if " + results + " := " + call + "; err != nil {\nRETURN err\n}"
}

// try adds a call that returns an error.
func (b *builder) try(format string, args ...any) {
	b.do("%s", checked("err", fmt.Sprintf(format, args...)))
}

// tryStatus adds a call that returns a status and an error.
func (b *builder) tryStatus(format string, args ...any) {
	b.do("%s", checked("_, err", fmt.Sprintf(format, args...)))
}

func (b *builder) when(cond string, then func()) {
	b.add(&node{text: "if " + cond + " {\nBODY\n}"}, then)
}

func (b *builder) either(cond string, then, otherwise func()) {
	text := b.pick("if %s {\nBODY\n} else {\nBODY\n}", "switch {\ncase %s:\nBODY\ndefault:\nBODY\n}")
	b.add(&node{text: fmt.Sprintf(text, cond)}, then, otherwise)
}

func (b *builder) returnIf(cond string) { b.pin("if %s {\nRETURN nil\n}", cond) }

func (b *builder) repeat(count string, body func()) {
	text := b.pick("for range %s {", "for k := 0; k < %s; k++ {", "for k := %s; k > 0; k-- {", "for range #Upto(%s) {")
	b.add(&node{text: fmt.Sprintf(text, count) + "\nBODY\n}"}, body)
}

// loop adds a for statement, in whose header %[1]s stands for the variable that it declares.
func (b *builder) loop(name, typ, header string, body func(index string)) {
	v := b.declare(name, typ, false)
	ref := "$" + v.name
	b.add(&node{text: "for " + fmt.Sprintf(header, ref) + " {\nBODY\n}", index: v}, func() { body(ref) })
}

// literal adds a statement with a function literal whose body is BODY and which returns an error.
func (b *builder) literal(text string, body func()) *node {
	return b.add(&node{text: strings.Replace(text, "BODY", "\nBODY\nreturn nil\n", 1), literal: true}, body)
}

func (b *builder) call(callee *function, comm string) { b.add(&node{text: comm, callee: callee}) }
