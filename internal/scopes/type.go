package scopes

import (
	"fmt"
	"go/types"
	"slices"
	"strings"
)

// A Form is the structure of a type, as far as moving it goes.
type Form int

const (
	Number Form = iota
	Bool
	String
	Array
	Struct
	Slice
	Map
	Pointer
	Marshaler // it encodes itself
	Opaque    // flat, with a marshaler that vouches for its foreign unexported fields
	Custom    // a //mpi:codec directive names its functions
	Time
	Err
	Matrix // one of gonum's
	Param  // a type parameter of the scope
)

// A Type is a node in the graph of the types that a scope's fields reach.
type Type struct {
	Go        types.Type // never an alias
	Form      Form
	Key, Elem *Type
	Len       int64
	Members   []Member // of a struct
	Skipped   []string // its fields tagged mpi:"-"

	Marshal, Unmarshal string // the methods of a marshaler
	Appends            bool   // it also has AppendBinary
	Codec              *Codec // of a custom type

	// Cyclic means that the type can reach itself.
	Cyclic bool

	pkg      *types.Package // the scope's
	flat     bool
	measured bool
	plain    bool
	minSize  int
}

// A Member is a field of a struct. Blank fields are members only of flat structs.
type Member struct {
	Name string
	Type *Type
}

// Flat reports whether t is a number, a bool, or an array or struct of flat types.
func (t *Type) Flat() bool { return t.flat }

// Plain reports whether a codec copies t as memory: it is flat, and holds no
// bool whose byte the decoder could check.
func (t *Type) Plain() bool {
	t.measure()
	return t.plain
}

// Empty reports whether t is not plain yet has nothing to encode. A codec
// writes one byte for it, so that a decoder's work is bounded by its input.
func (t *Type) Empty() bool {
	switch t.Form {
	case Array:
		return t.Len == 0 && !t.Plain()
	case Struct:
		return !t.Plain() && !slices.ContainsFunc(t.Members, func(m Member) bool { return m.Name != "_" && m.Type.MinSize() > 0 })
	}
	return false
}

// MinSize returns a lower bound on the size of t's encoding on any architecture.
func (t *Type) MinSize() int {
	t.measure()
	return t.minSize
}

// smallest gives the least size of each number.
var smallest = types.SizesFor("gc", "386")

func (t *Type) measure() {
	if t.measured {
		return
	}
	t.measured = true
	const limit = 1<<31 - 1 // the bound must be a constant on any architecture
	size := int64(1)
	switch t.Form {
	case Number, Opaque:
		t.plain, size = true, smallest.Sizeof(t.Go)
	case Param:
		t.plain = t.flat
	case Array:
		t.plain, size = t.Elem.Plain() || t.flat && t.Len == 0, min(t.Len, limit)*int64(t.Elem.MinSize())
	case Struct:
		t.plain, size = t.flat, 0
		for _, m := range t.Members {
			if m.Name != "_" {
				t.plain = t.plain && m.Type.Plain()
				size += int64(m.Type.MinSize())
			}
		}
	}
	if !t.plain {
		size = max(size, 1)
	}
	t.minSize = int(min(size, limit))
}

// KeysMayCollide reports whether different map keys of type t may be encoded alike, and then decode as one.
func (t *Type) KeysMayCollide() bool {
	lossy, pointers := t.keyTraits()
	return lossy && !pointers
}

func (t *Type) keyTraits() (lossy, pointers bool) {
	switch t.Go.Underlying().(type) {
	case *types.Pointer, *types.Interface:
		return false, true
	}
	lossy = t.Skipped != nil || t.Form == Marshaler || t.Form == Custom || t.Form == Time
	for _, part := range t.parts() {
		if !part.flat {
			partLossy, partPointers := part.keyTraits()
			lossy, pointers = lossy || partLossy, pointers || partPointers
		}
	}
	return lossy, pointers
}

// TravelsByDefinition reports whether a change to t's definition changes its codec.
func (t *Type) TravelsByDefinition() bool {
	return !slices.Contains([]Form{Marshaler, Custom, Time, Err, Matrix}, t.Form)
}

// IsMatrix reports whether t is one of gonum's types, or a pointer to one.
func (t *Type) IsMatrix() bool {
	_, pointer := t.Go.(*types.Pointer)
	return t.Form == Matrix || pointer && t.Form == Pointer && t.Elem.Form == Matrix
}

// parts returns the types that t holds or refers to.
func (t *Type) parts() []*Type {
	var parts []*Type
	for _, part := range []*Type{t.Key, t.Elem} {
		if part != nil {
			parts = append(parts, part)
		}
	}
	for _, m := range t.Members {
		parts = append(parts, m.Type)
	}
	return parts
}

// String names the type. Like Definition it depends on no import path or alias,
// which may differ between builds of the same source.
func (t *Type) String() string {
	if _, ok := t.Go.(*types.Named); ok {
		return types.TypeString(Resolve(t.Go), byName(t.pkg))
	}
	return t.Definition()
}

// Definition describes what travels of the type.
func (t *Type) Definition() string {
	switch t.Form {
	case Array:
		return fmt.Sprintf("[%d]%s", t.Len, t.Elem)
	case Slice:
		return "[]" + t.Elem.String()
	case Map:
		return fmt.Sprintf("map[%s]%s", t.Key, t.Elem)
	case Pointer:
		return "*" + t.Elem.String()
	case Marshaler:
		return "encoded by " + t.Marshal
	case Custom:
		if _, named := t.Go.(*types.Named); named {
			return "encoded by " + t.Codec.String()
		}
	case Time, Err, Matrix:
		return "encoded by package codec"
	case Param:
		return t.Go.String()
	case Struct:
		var members []string
		for _, m := range t.Members {
			members = append(members, m.Name+" "+m.Type.String())
		}
		return "struct{" + strings.Join(members, "; ") + "}"
	}
	return types.TypeString(Resolve(t.Go.Underlying()), byName(t.pkg))
}

// byName qualifies the names of packages other than pkg by their name alone.
func byName(pkg *types.Package) types.Qualifier {
	return func(other *types.Package) string {
		if other == pkg {
			return ""
		}
		return other.Name()
	}
}

// Resolve returns t with the aliases in its data types replaced by what they stand for.
func Resolve(t types.Type) types.Type {
	switch t := types.Unalias(t).(type) {
	case *types.Basic:
		return types.Typ[t.Kind()]
	case *types.Pointer:
		return types.NewPointer(Resolve(t.Elem()))
	case *types.Slice:
		return types.NewSlice(Resolve(t.Elem()))
	case *types.Array:
		return types.NewArray(Resolve(t.Elem()), t.Len())
	case *types.Map:
		return types.NewMap(Resolve(t.Key()), Resolve(t.Elem()))
	case *types.Struct:
		fields, tags := slices.Collect(t.Fields()), make([]string, t.NumFields())
		for i, f := range fields {
			if tags[i] = t.Tag(i); !f.Embedded() { // an embedded alias gives the field its name
				fields[i] = types.NewField(f.Pos(), f.Pkg(), f.Name(), Resolve(f.Type()), false)
			}
		}
		return types.NewStruct(fields, tags)
	case *types.Named:
		var args []types.Type
		for arg := range t.TypeArgs().Types() {
			args = append(args, Resolve(arg))
		}
		if args != nil {
			if instance, err := types.Instantiate(nil, t.Origin(), args, false); err == nil {
				return instance
			}
		}
		return t
	default:
		return t
	}
}
