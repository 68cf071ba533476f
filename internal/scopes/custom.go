package scopes

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"
)

// A Codec is the pair of functions that a //mpi:codec directive names for a type.
type Codec struct {
	Type           types.Type
	Encode, Decode *types.Func
	directive      *ast.Comment
	inTest         bool
}

func (c *Codec) String() string {
	name := func(f *types.Func) string { return f.Pkg().Name() + "." + f.Name() }
	return name(c.Encode) + " and " + name(c.Decode)
}

// codecs reads the //mpi:codec directives of a file.
func (r *reader) codecs(earlier []*Codec) []*Codec {
	for _, c := range directives(r.file) {
		words := directiveWords(c)
		if words[0] != codecDirective {
			continue
		}
		codec, err := r.codec(c, words[1:])
		if err != nil {
			r.errs = append(r.errs, err)
			continue
		}
		if other := codecOf(earlier, codec.Type); other != nil {
			r.errs = append(r.errs, errorf(c.Pos(), "//mpi:codec: %s already has a codec, at %s",
				types.TypeString(codec.Type, byName(r.pkg)), shortPosition(r.fset, other.directive.Pos())))
			continue
		}
		earlier = append(earlier, codec)
	}
	return earlier
}

func (r *reader) codec(c *ast.Comment, names []string) (*Codec, *Error) {
	if len(names) != 2 {
		return nil, errorf(c.Pos(), "//mpi:codec takes two words, the names of a func(T) ([]byte, error) and a func([]byte) (T, error)")
	}
	var funcs []*types.Func
	for _, name := range names {
		op := r.function(name)
		if op == nil || op.Receiver != nil || op.Func.Signature().TypeParams() != nil {
			return nil, errorf(c.Pos(), "//mpi:codec: %s is not a plain function that this file can call", name)
		}
		funcs = append(funcs, op.Func)
	}
	encode, decode := funcs[0].Signature(), funcs[1].Signature()
	if encode.Params().Len() != 1 || encode.Variadic() || !hasTypes(encode.Results(), []types.Type{bytesType, errorType}) {
		return nil, errorf(c.Pos(), "//mpi:codec: %s must be a func(T) ([]byte, error)", names[0])
	}
	t := types.Unalias(encode.Params().At(0).Type())
	name := types.TypeString(t, byName(r.pkg))
	if !hasTypes(decode.Params(), []types.Type{bytesType}) || decode.Variadic() || !hasTypes(decode.Results(), []types.Type{t, errorType}) {
		return nil, errorf(c.Pos(), "//mpi:codec: %s must be a func([]byte) (%s, error)", names[1], name)
	}
	if _, named := pointee(t).(*types.Named); !named {
		return nil, errorf(c.Pos(), "//mpi:codec: %s is neither a named type nor a pointer to one", name)
	}
	return &Codec{t, funcs[0], funcs[1], c, r.inTest()}, nil
}

func (r *reader) inTest() bool {
	return strings.HasSuffix(r.fset.Position(r.file.Package).Filename, "_test.go")
}

// visibleCodecs leaves out those of test files, unless the scope is in one: other builds lack them.
func (r *reader) visibleCodecs(all []*Codec) []*Codec {
	return slices.DeleteFunc(slices.Clone(all), func(c *Codec) bool { return c.inTest && !r.inTest() })
}

func codecOf(codecs []*Codec, t types.Type) *Codec {
	for _, c := range codecs {
		if types.Identical(c.Type, t) {
			return c
		}
	}
	return nil
}

// pointee returns what t points to, or t if it is not a pointer.
func pointee(t types.Type) types.Type {
	if p, ok := t.(*types.Pointer); ok {
		return types.Unalias(p.Elem())
	}
	return t
}

// builtinForm returns the form of a type that package codec encodes itself.
func builtinForm(t types.Type) (Form, bool) {
	named, ok := t.(*types.Named)
	switch {
	case !ok:
		return 0, false
	case t == errorType:
		return Err, true
	case named.Obj().Pkg() == nil:
		return 0, false
	}
	switch named.Obj().Pkg().Path() + "." + named.Obj().Name() {
	case "time.Time":
		return Time, true
	case "gonum.org/v1/gonum/mat.Dense", "gonum.org/v1/gonum/mat.SymDense", "gonum.org/v1/gonum/mat.VecDense":
		return Matrix, true
	}
	return 0, false
}
