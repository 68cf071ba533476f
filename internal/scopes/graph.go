package scopes

import (
	"fmt"
	"go/token"
	"go/types"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/mpivet/mpivet/internal/fieldtag"
)

// maxNesting bounds how deep a type's definition may go. Only a generic type
// that instantiates itself ever larger comes near it.
const maxNesting = 500

// A graph holds the types that one scope's fields reach.
type graph struct {
	fset  *token.FileSet
	pkg   *types.Package
	nodes typeutil.Map // to *Type
	flats typeutil.Map // to bool
	named []*Type

	codecs []*Codec // the package's
	used   []*Codec // those that the fields reach
	// reflected means that the rules are those of the codecs built at run time, which reach all fields.
	reflected bool
	foreign   []string                  // the types for which a scope of another package has codecs
	params    map[*types.TypeParam]bool // those that it has reached

	path   []string   // from the scope's field to the type being added
	member *types.Var // the last struct field on the path, if any

	// The state of Tarjan's search for strongly connected components.
	order map[*Type]int // the position in open of each type that is in it
	open  []*Type
}

// An untypedError reports a type that does not compile.
type untypedError struct{ error }

// add returns the node for the type of a scope's field, or says why the type can't travel.
func (g *graph) add(field *types.Var) (*Type, error) {
	g.path, g.member, g.order, g.open = nil, nil, map[*Type]int{}, nil
	t, _, err := g.visit(field.Type(), field.Name())
	if err != nil {
		g.nodes = typeutil.Map{} // some are unfinished
	}
	return t, err
}

// visit returns the node for typ, and the lowest position in g.open that it reaches.
func (g *graph) visit(typ types.Type, step string) (t *Type, low int, err error) {
	typ = types.Unalias(typ)
	g.path = append(g.path, step)
	defer func() { g.path = g.path[:len(g.path)-1] }()
	if len(g.path) > maxNesting {
		return nil, 0, fmt.Errorf("its type is nested more than %d deep", maxNesting)
	}
	if t, ok := g.nodes.At(typ).(*Type); ok {
		if position, isOpen := g.order[t]; isOpen {
			return t, position, nil
		}
		return t, len(g.open), nil
	}
	t = &Type{Go: typ, pkg: g.pkg, flat: g.flat(typ)}
	g.nodes.Set(typ, t)
	if _, ok := typ.(*types.Named); ok {
		g.named = append(g.named, t)
	}
	position := len(g.open)
	g.order[t], g.open, low = position, append(g.open, t), position
	err = g.fill(t, func(part types.Type, step string) (*Type, error) {
		node, partLow, err := g.visit(part, step)
		low = min(low, partLow)
		return node, err
	})
	if err == nil && low == position {
		component := g.open[position:]
		for _, u := range component {
			u.Cyclic = len(component) > 1 || slices.Contains(t.parts(), t)
			delete(g.order, u)
		}
		g.open = g.open[:position]
	}
	return t, low, err
}

type visitor func(part types.Type, step string) (*Type, error)

func (g *graph) fill(t *Type, visit visitor) (err error) {
	if t.Codec = codecOf(g.codecs, t.Go); t.Codec != nil {
		t.Form, g.used = Custom, append(g.used, t.Codec)
		return nil
	}
	if g.foreign != nil && slices.Contains(g.foreign, typeName(t.Go)) {
		t.Form = Opaque
		return nil
	}
	own := g.encodesItself(t)
	if form, ok := builtinForm(t.Go); ok {
		t.Form = form
		return nil
	}
	if p, ok := t.Go.(*types.TypeParam); ok {
		t.Form, g.params[p] = Param, true
		return nil
	}
	if own {
		return nil
	}
	switch u := t.Go.Underlying().(type) {
	case *types.Basic:
		return g.fillBasic(t, u)
	case *types.Array:
		t.Form, t.Len = Array, u.Len()
		if t.Len < 0 {
			return untypedError{g.errorf("has a length that does not compile")}
		}
		t.Elem, err = visit(u.Elem(), "[i]")
	case *types.Slice:
		t.Form = Slice
		t.Elem, err = visit(u.Elem(), "[i]")
	case *types.Pointer:
		t.Form = Pointer
		t.Elem, err = visit(u.Elem(), "")
	case *types.Map:
		t.Form = Map
		if t.Key, err = visit(u.Key(), "'s key"); err == nil {
			t.Elem, err = visit(u.Elem(), "[k]")
		}
	case *types.Struct:
		t.Form = Struct
		return g.fillStruct(t, u, visit)
	case *types.Chan:
		return g.refuse(t, "a channel", "which exists only inside one process")
	case *types.Signature:
		return g.refuse(t, "a function", "which exists only inside one process")
	default:
		return g.refuse(t, "an interface", "whose dynamic type the receiver can't know")
	}
	return err
}

func (g *graph) fillBasic(t *Type, basic *types.Basic) error {
	switch {
	case basic.Kind() == types.Invalid:
		return untypedError{g.errorf("has a type that does not compile")}
	case basic.Kind() == types.Uintptr || basic.Kind() == types.UnsafePointer:
		return g.refuse(t, "an address", "which means nothing to another process")
	case basic.Info()&types.IsBoolean != 0:
		t.Form = Bool
	case basic.Info()&types.IsString != 0:
		t.Form = String
	default:
		t.Form = Number
	}
	return nil
}

func (g *graph) fillStruct(t *Type, st *types.Struct, visit visitor) error {
	if hidden := g.hiddenField(st); hidden != nil && !g.reflected {
		return g.errorf("has type %s, whose field %s is unexported in package %s, so generated code can't reach it; "+
			"export the field, give the type MarshalBinary and UnmarshalBinary, or name its codec with //mpi:codec%s",
			g.name(t.Go), hidden.Name(), hidden.Pkg().Name(), g.skipAdvice())
	}
	outer := g.member
	defer func() { g.member = outer }()
	for i := range st.NumFields() {
		field := st.Field(i)
		g.member = field
		switch skip, err := fieldtag.Skipped(st.Tag(i)); {
		case err != nil:
			return g.errorf("has on its field %s %v", field.Name(), err)
		case skip:
			t.Skipped = append(t.Skipped, field.Name())
			continue
		case field.Name() == "_" && !t.flat:
			continue
		}
		member, err := visit(field.Type(), "."+field.Name())
		if err != nil {
			return err
		}
		t.Members = append(t.Members, Member{field.Name(), member})
	}
	return nil
}

func skipped(st *types.Struct, i int) bool {
	skip, _ := fieldtag.Skipped(st.Tag(i))
	return skip
}

// hiddenField returns a field that must travel but that generated code can't name.
func (g *graph) hiddenField(st *types.Struct) *types.Var {
	for i := range st.NumFields() {
		if f := st.Field(i); !f.Exported() && (f.Pkg() != g.pkg || g.reflected) && f.Name() != "_" && !skipped(st, i) {
			return f
		}
	}
	return nil
}

func (g *graph) flat(typ types.Type) bool {
	if flat, ok := g.flats.At(typ).(bool); ok {
		return flat
	}
	g.flats.Set(typ, false) // in case code that does not compile has a type hold itself
	if codecOf(g.codecs, typ) != nil {
		return false
	}
	flat := false
	switch u := typ.Underlying().(type) {
	case *types.Interface:
		flat = allBasic(types.Unalias(typ), types.IsNumeric|types.IsBoolean)
	case *types.Basic:
		flat = u.Info()&(types.IsNumeric|types.IsBoolean) != 0 && u.Kind() != types.Uintptr
	case *types.Array:
		flat = g.flat(u.Elem())
	case *types.Struct:
		flat = true
		for i := range u.NumFields() {
			flat = flat && !skipped(u, i) && g.flat(u.Field(i).Type())
		}
	}
	g.flats.Set(typ, flat)
	return flat
}

func (g *graph) name(t types.Type) string { return types.TypeString(t, byName(g.pkg)) }

func (g *graph) refuse(t *Type, what, why string) error {
	return g.errorf("is %s (%s), %s; send plain data instead%s", what, g.name(t.Go), why, g.skipAdvice())
}

func (g *graph) skipAdvice() string {
	if g.member == nil || g.member.Pkg() != g.pkg {
		return ""
	}
	return fmt.Sprintf(`, or tag %s with mpi:"-" to leave it behind`, g.member.Name())
}

// errorf describes a fault of the type at the end of the path.
func (g *graph) errorf(format string, args ...any) error {
	subject := strings.Join(g.path, "")
	if g.member != nil && g.member.Pos().IsValid() {
		subject += " (" + shortPosition(g.fset, g.member.Pos()) + ")"
	}
	return fmt.Errorf("%s %s", subject, fmt.Sprintf(format, args...))
}

func shortPosition(fset *token.FileSet, pos token.Pos) string {
	at := fset.Position(pos)
	return fmt.Sprintf("%s:%d", filepath.Base(at.Filename), at.Line)
}
