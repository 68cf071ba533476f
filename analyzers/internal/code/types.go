package code

import (
	"go/types"
	"slices"
	"strconv"
	"strings"
)

// TypeKind is the kind of a type's underlying type.
type TypeKind uint8

const (
	KindOther TypeKind = iota // a function or a channel
	KindBasic
	KindPointer
	KindSlice
	KindArray
	KindStruct
	KindMap
	KindInterface
	KindParam
)

// TypeInfo is the part of a type that refers to no other type.
type TypeInfo struct {
	Kind     TypeKind
	Basic    types.BasicKind
	Num      Num
	Len      int64    // of an array; the index of a type parameter
	Named    string   // qualified name, without type arguments
	Text     string   // the spelling of a type that has no name and no element
	Generic  bool     // mentions a type parameter
	Names    []string // of a struct's fields, or of an interface's methods
	Embedded []int
	Methods  []string // of the pointer to a named type or struct, promoted ones too
	// Marshals says that the type has MarshalBinary, and Unmarshals that its
	// pointer has UnmarshalBinary. Promoted says that an embedded field gives one.
	Marshals, Unmarshals, Promoted bool
}

// A TypeDef is a type as stored. Its numbers are indices of Package.Types.
type TypeDef struct {
	TypeInfo
	Elem         int32
	Fields, Args []int32
}

// A Type is a type as used. What a field only points to may be left out.
type Type struct {
	TypeInfo
	Elem         *Type
	Fields, Args []*Type

	id     string
	layout *Layout
}

// Type returns the type at an index of p.Types, or nil for index 0.
func (p *Package) Type(index int32) *Type {
	if index == 0 {
		return nil
	}
	p.types = append(p.types, make([]*Type, len(p.Types)-len(p.types))...)
	if t := p.types[index]; t != nil {
		return t
	}
	def := &p.Types[index]
	t := &Type{TypeInfo: def.TypeInfo}
	p.types[index] = t
	t.Elem, t.Fields, t.Args = p.Type(def.Elem), p.TypeList(def.Fields), p.TypeList(def.Args)
	return t
}

// TypeList returns the types at the indices.
func (p *Package) TypeList(indices []int32) []*Type {
	var list []*Type
	for _, i := range indices {
		list = append(list, p.Type(i))
	}
	return list
}

// ID returns a spelling that is equal for identical types.
func (t *Type) ID() string {
	if t.id == "" {
		t.id = t.spell((*Type).ID, t.Named)
	}
	return t.id
}

// String returns the type as users write it.
func (t *Type) String() string {
	return t.spell((*Type).String, strings.TrimPrefix(t.Named[strings.LastIndex(t.Named, "/")+1:], "main."))
}

func (t *Type) spell(part func(*Type) string, name string) string {
	switch {
	case name != "" && len(t.Args) > 0:
		args := make([]string, len(t.Args))
		for i, a := range t.Args {
			args[i] = part(a)
		}
		return name + "[" + strings.Join(args, ",") + "]"
	case name != "":
		return name
	case t.Elem == nil:
		return t.Text
	case t.Kind == KindPointer:
		return "*" + part(t.Elem)
	case t.Kind == KindSlice:
		return "[]" + part(t.Elem)
	}
	return "[" + strconv.FormatInt(t.Len, 10) + "]" + part(t.Elem)
}

// Subst returns t with args in place of its type parameters.
func (t *Type) Subst(args []*Type) *Type {
	if t == nil || !t.Generic || len(args) == 0 {
		return t
	}
	return t.subst(args, map[*Type]*Type{})
}

func (t *Type) subst(args []*Type, done map[*Type]*Type) *Type {
	switch {
	case t == nil || !t.Generic:
		return t
	case t.Kind == KindParam && int(t.Len) < len(args):
		return args[t.Len]
	case done[t] != nil:
		return done[t]
	}
	u := &Type{TypeInfo: t.TypeInfo}
	done[t] = u
	// A type that is only spelled out keeps its parameters.
	u.Generic = t.Named == "" && t.Elem == nil
	part := func(p *Type) *Type {
		p = p.subst(args, done)
		u.Generic = u.Generic || p != nil && p.Generic
		return p
	}
	for _, a := range t.Args {
		u.Args = append(u.Args, part(a))
	}
	if t.Named == "" {
		u.Elem = part(t.Elem)
	} else {
		u.Elem = t.Elem.subst(args, done)
	}
	for _, f := range t.Fields {
		u.Fields = append(u.Fields, f.subst(args, done))
	}
	return u
}

// Implements reports whether t has methods with all the names of the interface's.
func (t *Type) Implements(iface *Type) bool {
	if t.Kind == KindPointer && t.Named == "" && t.Elem != nil {
		t = t.Elem
	}
	for _, name := range iface.Names {
		if !slices.Contains(t.Methods, name) {
			return false
		}
	}
	return true
}
