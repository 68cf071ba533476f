package emit

import (
	"fmt"
	"go/types"
	"slices"
	"strconv"

	"github.com/dave/jennifer/jen"

	"github.com/mpivet/mpivet/internal/scopes"
)

// codec writes the variable that moves a field's encoded values, and
// the functions that this calls and that no earlier field did.
func (e *emitter) codec(f *scopes.Field) error {
	enc, dec := &coder{emitter: e}, &coder{emitter: e, decoding: true}
	e.out.Line()
	e.out.Var().Id(e.private("mover", f.Name())).Op("=").Qual(scopePath, "Coded").Types(e.spell(f.Var.Type())).
		Custom(lines, keyed("Append", enc.entry(f)), keyed("Parse", dec.entry(f)))
	for ; len(e.pending) > 0; e.pending = e.pending[1:] {
		t := e.pending[0]
		for _, c := range []*coder{enc, dec} {
			name, _ := c.helper(t)
			e.out.Line()
			e.out.Func().Id(name).Add(c.definition(t, e.resolved(t.Go)))
		}
	}
	return enc.err
}

// customs writes a variable for each pair of functions that a //mpi:codec directive names.
func (e *emitter) customs() {
	for _, c := range e.scope.Codecs {
		e.out.Line()
		e.out.Var().Id(e.customName(c)).Op("=").Qual(codecPath, "NewCustom").Call(e.function(c.Encode), e.function(c.Decode))
	}
}

func (e *emitter) customName(c *scopes.Codec) string {
	return e.private("codec", strconv.Itoa(slices.Index(e.scope.Codecs, c)))
}

// A coder writes encoders, or decoders. Named structs and recursive types get
// functions, and everything else is written in line.
type coder struct {
	*emitter
	decoding bool
	inline   map[*scopes.Type]bool // the types being written in line
	loops    int                   // around the current statement
	err      error
}

// helper returns the name of the function for t, if it has one.
func (c *coder) helper(t *scopes.Type) (string, bool) {
	named, ok := t.Go.(*types.Named)
	if !ok || t.Plain() || t.Form != scopes.Struct && !t.Cyclic || !c.nameable(c.resolved(named)) {
		return "", false
	}
	suffix, ok := c.codecs[t]
	if !ok {
		suffix = named.Obj().Name()
		for n := 2; c.used[suffix]; n++ {
			suffix = named.Obj().Name() + strconv.Itoa(n)
		}
		c.codecs[t], c.used[suffix], c.pending = suffix, true, append(c.pending, t)
	}
	if c.decoding {
		return c.private("decode", suffix), true
	}
	return c.private("encode", suffix), true
}

// state returns the function's first parameter.
func (c *coder) state() *jen.Statement {
	if c.decoding {
		return jen.Id("d")
	}
	return jen.Id("e")
}

// entry returns one of the functions of a field's codec.Codec.
func (c *coder) entry(f *scopes.Field) jen.Code {
	input, constructor, results := "buf", "NewEncoder", jen.Params(jen.Index().Byte(), jen.Error())
	if c.decoding {
		input, constructor, results = "data", "NewDecoder", jen.Error()
	}
	c.inline = map[*scopes.Type]bool{}
	body := []jen.Code{c.state().Op(":=").Qual(codecPath, constructor).Call(jen.Id(input))}
	body = append(body, c.code(f.Type, place{expr: "v", pointer: true})...)
	body = append(body, jen.Return(c.state().Dot("Finish").Call()))
	return jen.Func().Params(jen.Id(input).Index().Byte(), jen.Id("v").Op("*").Add(c.spell(f.Var.Type()))).Add(results).Block(body...)
}

// definition returns the parameters and body of a function for t.
func (c *coder) definition(t *scopes.Type, spelled types.Type) jen.Code {
	state := "Encoder"
	if c.decoding {
		state = "Decoder"
	}
	c.inline = map[*scopes.Type]bool{}
	return jen.Params(c.state().Op("*").Qual(codecPath, state), jen.Id("v").Op("*").Add(c.spell(spelled))).
		Block(c.expand(t, place{expr: "v", pointer: true})...)
}

// A place is an addressable expression: expr, or what expr points to.
type place struct {
	expr    string
	pointer bool
	named   bool // the pointer's type is, and so has no methods
}

func (p place) value() *jen.Statement { return jen.Id(p.text("*")) }

func (p place) address() *jen.Statement {
	if p.pointer {
		return jen.Id(p.expr)
	}
	return jen.Op("&").Id(p.expr)
}

// unnamed returns the same place, with an address that has its type's methods.
func (p place) unnamed() place {
	if p.named {
		return place{expr: p.text("*")}
	}
	return p
}

func (p place) text(prefix string) string {
	if p.pointer {
		return prefix + p.expr
	}
	return p.expr
}

// operand returns the place in a form that an index can follow.
func (p place) operand() string {
	if p.pointer {
		return "(*" + p.expr + ")"
	}
	return p.expr
}

// member returns a field or method of the place.
func (p place) member(name string) place {
	switch {
	case p.named:
		return place{expr: p.operand() + "." + name}
	case p.expr[0] == '*':
		return place{expr: "(" + p.expr + ")." + name}
	}
	return place{expr: p.expr + "." + name}
}

// primitive returns a call to package codec: put on the value, or get on its address.
func (c *coder) primitive(put, get string, p place, extra ...jen.Code) *jen.Statement {
	if c.decoding {
		return jen.Qual(codecPath, get).Call(append([]jen.Code{c.state(), p.address()}, extra...)...)
	}
	return jen.Qual(codecPath, put).Call(c.state(), p.value())
}

// byAddress returns a call to one of the primitives that take an address both ways.
func (c *coder) byAddress(form string, p place) jen.Code {
	return jen.Qual(codecPath, c.verb()+form).Call(c.state(), p.address())
}

func (c *coder) verb() string {
	if c.decoding {
		return "Get"
	}
	return "Put"
}

// code returns the statements for the t at p.
func (c *coder) code(t *scopes.Type, p place) []jen.Code {
	if name, ok := c.helper(t); ok {
		return []jen.Code{jen.Id(name).Call(c.state(), p.address())}
	}
	if _, named := t.Go.(*types.Named); named {
		if c.inline[t] {
			c.err = fmt.Errorf("type %s is recursive, and generated code can't name it; "+
				"export it, or give the type that holds it MarshalBinary and UnmarshalBinary", t)
			return nil
		}
		c.inline[t] = true
		defer delete(c.inline, t)
	}
	return c.expand(t, p)
}

// expand is code, but never calls t's own function.
func (c *coder) expand(t *scopes.Type, p place) []jen.Code {
	var one jen.Code
	switch {
	case t.Plain():
		one = c.byAddress("", p)
	case t.Empty():
		one = c.byAddress("Empty", p)
	case t.Form == scopes.Bool:
		one = c.primitive("PutBool", "GetBool", p)
	case t.Form == scopes.String:
		one = c.primitive("PutString", "GetString", p)
	case t.Form == scopes.Marshaler:
		one = c.marshaler(t, p)
	case t.Form == scopes.Time:
		one = c.byAddress("Time", p)
	case t.Form == scopes.Err:
		one = c.byAddress("Error", p)
	case t.Form == scopes.Matrix:
		one = c.byAddress("Matrix", p.unnamed())
	case t.Form == scopes.Custom:
		one = jen.Id(c.customName(t.Codec)).Dot(c.verb()).Call(c.state(), p.address())
	case t.Form == scopes.Array:
		one = c.elements(t, p)
	case t.Form == scopes.Slice && t.Elem.Plain():
		one = c.primitive("PutSlice", "GetSlice", p)
	case t.Form == scopes.Slice:
		one = c.follow(t, p, "Slice", c.primitive("OpenSlice", "MakeSlice", p, jen.Lit(t.Elem.MinSize())), c.elements(t, p))
	case t.Form == scopes.Pointer:
		one = c.pointer(t, p)
	case t.Form == scopes.Map:
		one = c.entries(t, p)
	default:
		var all []jen.Code
		for _, m := range t.Members {
			if m.Name != "_" {
				all = append(all, c.code(m.Type, p.member(m.Name))...)
			}
		}
		return all
	}
	return []jen.Code{one}
}

func (c *coder) marshaler(t *scopes.Type, p place) jen.Code {
	switch {
	case c.decoding:
		return c.state().Dot("Unmarshal").Call(p.member(t.Unmarshal).value())
	case t.Appends:
		return c.state().Dot("Appended").Call(p.member("AppendBinary").value())
	}
	return c.state().Dot("Marshaled").Call(p.member(t.Marshal).value().Call())
}

// follow runs body if opened holds. Through a recursive type, it counts the depth.
func (c *coder) follow(t *scopes.Type, p place, form string, opened *jen.Statement, body ...jen.Code) jen.Code {
	if !t.Cyclic {
		return jen.If(opened).Block(body...)
	}
	enter := jen.Qual(codecPath, "Enter"+form).Call(c.state(), p.value())
	if c.decoding {
		enter = c.state().Dot("Enter").Call()
	}
	return jen.If(opened.Op("&&").Add(enter)).Block(append(body, c.state().Dot("Leave").Call())...)
}

// loop enters a loop, and returns the suffix of its variables' names.
func (c *coder) loop() (suffix string, leave func()) {
	if c.loops++; c.loops > 1 {
		suffix = strconv.Itoa(c.loops)
	}
	return suffix, func() { c.loops-- }
}

func (c *coder) elements(t *scopes.Type, p place) jen.Code {
	suffix, leave := c.loop()
	defer leave()
	i := "i" + suffix
	return jen.For(jen.Id(i).Op(":=").Range().Add(p.value())).
		Block(c.code(t.Elem, place{expr: p.operand() + "[" + i + "]"})...)
}

func (c *coder) pointer(t *scopes.Type, p place) jen.Code {
	_, named := t.Go.(*types.Named)
	target := place{expr: p.text("*"), pointer: true, named: named}
	return c.follow(t, p, "Pointer", c.primitive("OpenPointer", "MakePointer", p, jen.Lit(t.Elem.MinSize())), c.code(t.Elem, target)...)
}

func (c *coder) entries(t *scopes.Type, p place) jen.Code {
	suffix, leave := c.loop()
	defer leave()
	n, key, value := "n"+suffix, "key"+suffix, "value"+suffix
	entry := jen.List(jen.Id(key), jen.Id(value)).Op(":=")
	var before jen.Code
	body := c.code(t.Key, place{expr: key})
	if keys := "keys" + suffix; t.Key.KeysMayCollide() && !c.decoding {
		before = jen.Id(keys).Op(":=").Qual(codecPath, "NewKeys").Call()
		body = slices.Insert(body, 0, jen.Code(jen.Id(keys).Dot("Begin").Call(c.state())))
		body = append(body, jen.Id(keys).Dot("End").Call(c.state(), jen.Id(key)))
	}
	body = append(body, c.code(t.Elem, place{expr: value})...)
	opened := c.primitive("OpenMap", "MakeMap", p, jen.Lit(min(t.Key.MinSize()+t.Elem.MinSize(), 1<<31-1)))
	if !c.decoding {
		return c.follow(t, p, "Map", opened, before, jen.For(entry.Range().Add(p.value())).Block(body...))
	}
	body = append([]jen.Code{entry.Qual(codecPath, "Entry").Call(p.value())}, body...)
	body = append(body, jen.Id(p.operand()).Index(jen.Id(key)).Op("=").Id(value))
	opened = jen.Id(n).Op(":=").Add(opened).Op(";").Id(n).Op(">").Lit(0)
	return c.follow(t, p, "Map", opened, jen.For(jen.Range().Id(n)).Block(body...))
}
