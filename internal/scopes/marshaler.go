package scopes

import (
	"go/types"
	"slices"
)

var (
	bytesType = types.NewSlice(types.Typ[types.Byte])
	errorType = types.Universe.Lookup("error").Type()
)

// marshalers lists pairs of methods by preference. All but the first are a last
// resort, for a type whose fields generated code can't reach: a text form is
// often made for people, and may leave things out.
var marshalers = [][2]string{
	{"MarshalBinary", "UnmarshalBinary"},
	{"GobEncode", "GobDecode"},
	{"MarshalText", "UnmarshalText"},
}

// encodesItself reports whether t's own methods settle how it travels, and if so fills t in.
func (g *graph) encodesItself(t *Type) bool {
	st, isStruct := t.Go.Underlying().(*types.Struct)
	hidden := isStruct && g.hiddenField(st) != nil
	if t.flat && !hidden {
		return false
	}
	for i, pair := range marshalers {
		if i > 0 && !hidden {
			break
		}
		marshal := ownMethod(t.Go, pair[0], nil, bytesType, errorType)
		unmarshal := ownMethod(t.Go, pair[1], bytesType, errorType)
		if marshal == nil || unmarshal == nil {
			continue
		}
		if _, byPointer := types.Unalias(unmarshal.Signature().Recv().Type()).(*types.Pointer); !byPointer {
			continue // it would fill a copy, or a nil map
		}
		if t.flat {
			t.Form = Opaque
			return true
		}
		t.Form, t.Marshal, t.Unmarshal = Marshaler, pair[0], pair[1]
		t.Appends = i == 0 && ownMethod(t.Go, "AppendBinary", bytesType, bytesType, errorType) != nil
		return true
	}
	return false
}

// ownMethod returns the method that t itself declares with the given name,
// parameter (or none) and results. A promoted one would drop t's other fields.
func ownMethod(t types.Type, name string, param types.Type, results ...types.Type) *types.Func {
	named, ok := t.(*types.Named)
	if !ok {
		return nil
	}
	var params []types.Type
	if param != nil {
		params = append(params, param)
	}
	for method := range named.Methods() {
		if sig := method.Signature(); method.Name() == name && !sig.Variadic() &&
			hasTypes(sig.Params(), params) && hasTypes(sig.Results(), results) {
			return method
		}
	}
	return nil
}

func hasTypes(tuple *types.Tuple, want []types.Type) bool {
	return slices.EqualFunc(slices.Collect(tuple.Variables()), want, func(v *types.Var, t types.Type) bool {
		return types.Identical(v.Type(), t)
	})
}
