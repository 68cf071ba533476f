package lower

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/mpivet/mpivet/analyzers/internal/code"
	"github.com/mpivet/mpivet/internal/scopes"
)

// Types adds types to a package's table.
type Types struct {
	pkg           *code.Package
	deep, shallow typeutil.Map
}

func newTypes(pkg *code.Package) *Types {
	pkg.Types = []code.TypeDef{{}}
	return &Types{pkg: pkg}
}

// NewTypes returns a converter with a table of its own.
func NewTypes() *Types { return newTypes(new(code.Package)) }

// Of converts t.
func (ts *Types) Of(t types.Type) *code.Type { return ts.pkg.Type(ts.index(t, true)) }

// index returns t's place in the table. Unless deep, it leaves out what t points
// to, which keeps one struct from dragging in all the types behind its fields.
func (ts *Types) index(t types.Type, deep bool) int32 {
	t = types.Unalias(t)
	memo := &ts.deep
	switch t.Underlying().(type) {
	case *types.Pointer, *types.Slice:
		if !deep {
			memo = &ts.shallow
		}
	}
	if i, ok := memo.At(t).(int32); ok {
		return i
	}
	i := int32(len(ts.pkg.Types))
	memo.Set(t, i)
	ts.pkg.Types = append(ts.pkg.Types, code.TypeDef{})
	def := ts.define(t, deep)
	ts.pkg.Types[i] = def
	return i
}

func (ts *Types) define(t types.Type, deep bool) code.TypeDef {
	def := code.TypeDef{TypeInfo: code.TypeInfo{Num: numOf(t), Generic: scopes.IsGeneric(t)}}
	if param, ok := t.(*types.TypeParam); ok {
		def.Kind, def.Len, def.Text = code.KindParam, int64(param.Index()), param.Obj().Name()
		return def
	}
	switch u := t.Underlying().(type) {
	case *types.Basic:
		def.Kind, def.Basic = code.KindBasic, types.Default(u).(*types.Basic).Kind()
	case *types.Pointer:
		def.Kind = code.KindPointer
		if deep {
			def.Elem = ts.index(u.Elem(), true)
		}
	case *types.Slice:
		def.Kind = code.KindSlice
		if deep {
			def.Elem = ts.index(u.Elem(), true)
		}
	case *types.Array:
		def.Kind, def.Len, def.Elem = code.KindArray, u.Len(), ts.index(u.Elem(), false)
	case *types.Struct:
		def.Kind = code.KindStruct
		for i := range u.NumFields() {
			f := u.Field(i)
			def.Names, def.Fields = append(def.Names, f.Name()), append(def.Fields, ts.index(f.Type(), f.Embedded()))
			if f.Embedded() {
				def.Embedded = append(def.Embedded, i)
			}
		}
	case *types.Map:
		def.Kind = code.KindMap
	case *types.Interface:
		def.Kind = code.KindInterface
		for m := range u.Methods() {
			def.Names = append(def.Names, m.Name())
		}
	}
	if named, ok := t.(*types.Named); ok {
		def.Named = typeName(named)
		for arg := range named.TypeArgs().Types() {
			def.Args = append(def.Args, ts.index(arg, true))
		}
	} else if def.Kind == code.KindBasic {
		def.Text = types.Typ[def.Basic].String() // one spelling for byte and uint8
	} else if def.Elem == 0 {
		def.Text = types.TypeString(t, (*types.Package).Name)
	}
	if def.Kind != code.KindInterface && (def.Named != "" || len(def.Embedded) > 0) {
		addMethods(&def.TypeInfo, t)
	}
	return def
}

func typeName(t *types.Named) string {
	if t.Obj().Pkg() == nil {
		return t.Obj().Name()
	}
	return code.Qualify(t.Obj().Pkg().Path(), t.Obj().Name())
}

func addMethods(info *code.TypeInfo, t types.Type) {
	for m := range types.NewMethodSet(types.NewPointer(t)).Methods() {
		name := m.Obj().Name()
		info.Methods = append(info.Methods, name)
		if name == "MarshalBinary" || name == "UnmarshalBinary" {
			info.Promoted = info.Promoted || len(m.Index()) > 1
		}
	}
	info.Marshals = slices.Contains(info.Methods, "MarshalBinary")
	info.Unmarshals = slices.Contains(info.Methods, "UnmarshalBinary")
}

var nums = map[types.BasicKind]code.Num{
	types.Bool: code.Bool, types.String: code.String,
	types.Float32: code.Float32, types.Float64: code.Float64,
	types.Complex64: code.Complex, types.Complex128: code.Complex,
	types.Int: code.Int64, types.Int8: code.Int8, types.Int16: code.Int16, types.Int32: code.Int32, types.Int64: code.Int64,
	types.Uint: code.Uint64, types.Uint8: code.Uint8, types.Uint16: code.Uint16, types.Uint32: code.Uint32,
	types.Uint64: code.Uint64, types.Uintptr: code.Uint64,
}

func numOf(t types.Type) code.Num {
	if b, ok := types.Default(t).Underlying().(*types.Basic); ok {
		return nums[b.Kind()]
	}
	return code.Other
}

// isFloats reports whether a value of type t holds nothing but floats or complex numbers.
func isFloats(t types.Type) bool {
	switch u := t.Underlying().(type) {
	case *types.Array:
		return isFloats(u.Elem())
	case *types.Struct:
		for f := range u.Fields() {
			if !isFloats(f.Type()) {
				return false
			}
		}
		return true
	}
	return numOf(t).IsFloat() || numOf(t) == code.Complex
}

// isRecords reports whether t is a slice of numbers, of named strings, of structs or of pointers to them.
func isRecords(t types.Type) bool {
	list, ok := t.Underlying().(*types.Slice)
	if !ok {
		return false
	}
	elem := list.Elem().Underlying()
	if ptr, ok := elem.(*types.Pointer); ok {
		elem = ptr.Elem().Underlying()
	}
	if basic, ok := elem.(*types.Basic); ok { // but not text, or its lines
		return list.Elem() != elem || !slices.Contains([]types.BasicKind{types.Byte, types.Rune, types.String}, basic.Kind())
	}
	_, ok = elem.(*types.Struct)
	return ok
}

// arrayLen returns the length of the array that t is or points to, or -1.
func arrayLen(t types.Type) int64 {
	if ptr, ok := t.Underlying().(*types.Pointer); ok {
		t = ptr.Elem()
	}
	if array, ok := t.Underlying().(*types.Array); ok {
		return array.Len()
	}
	return -1
}

var errorType = types.Universe.Lookup("error").Type()

func isError(t types.Type) bool { return types.Identical(t, errorType) }
