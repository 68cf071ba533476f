package stdlib

import (
	"go/token"
	"slices"
	"strings"

	"github.com/mpivet/mpivet/analyzers/internal/code"
	"github.com/mpivet/mpivet/analyzers/internal/ident"
	"github.com/mpivet/mpivet/analyzers/internal/interp"
	"github.com/mpivet/mpivet/analyzers/internal/value"
)

// gonum starts the import paths of the numerical library that most of our users have.
// Its code is large and partly assembly, but regular: a function reads its operands,
// and writes only the floats of its receiver or of its first argument.
const gonum = "gonum.org/v1/gonum/"

// changers start the names of gonum's functions that write to their first argument, and queries those
// of its methods that leave their receiver alone although they return nothing, or only an error.
var (
	changers = strings.Fields(`Add Sub Mul Div Scale CumSum CumProd Span LogSpan Reverse Argsort CovarianceMatrix CorrelationMatrix Row Col`)
	queries  = strings.Fields(`Dims Caps Len Cap Is SymmetricDim Triangle Bandwidth`)
)

func hasPrefix(name string, prefixes []string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
}

func callGonum(t *interp.Thread, c *interp.Invocation) value.Value {
	if v, ok := matrixCall(t, c); ok {
		return v
	}
	_, name, isMethod := strings.Cut(c.Short, ".")
	if !isMethod {
		name = c.Short
	}
	written := -1
	switch {
	case len(c.Args) == 0:
	case isMethod && len(c.Args) > 1 && (strings.HasSuffix(name, "To") || c.Pkg == gonum+"dsp/fourier"):
		written = 1
	case isMethod && (c.Results == "" || c.Results == "e" || name == "Factorize" || strings.HasPrefix(name, "Copy") || strings.Contains(c.Pkg, "/dist")),
		!isMethod && hasPrefix(name, changers):
		written = int(value.Bool(!isMethod && (name == "Scale" || name == "AddConst") && len(c.Args) == 2).N) // their constant comes first
	case strings.Contains(c.Pkg, "/blas") && c.Results == "":
		written = len(c.Args) - 1
	}
	sum, own := value.Unknown(ident.Text(c.Name)), value.Value{}
	for i, arg := range c.Args {
		overwrites := i == written && (name == "Zero" || name == "Mul" && isMethod || strings.HasSuffix(name, "To"))
		if data := floatsOf(t, arg); data != nil && !overwrites {
			if i != written && !hasPrefix(name, queries) {
				t.Access(value.Region{Span: data}, interp.Reading)
			}
			if arg = data.Value(); !hasPrefix(name, queries) && t.Content(data).Part(0).IsOwn() {
				own = t.Content(data).Part(0)
			}
		}
		if !overwrites {
			sum = value.Derive(value.SaltPart, sum, t.Digest(0, arg))
		}
	}
	if sum = sum.Outweighed(own, own); strings.Contains(c.Pkg, "/dist") && sum.Why == nil {
		sum.Marks |= value.Murky // it may draw from the global generator
	}
	t.MayCall(c.Args, sum)
	if written >= 0 && !c.Args[written].IsZero() {
		data := floatsOf(t, c.Args[written])
		if data == nil {
			overwrite(t, c.Args[written], sum, true)
		} else {
			t.Access(value.Region{Span: data}, interp.Writing)
			t.Fill(data, value.UniformArray(sum))
		}
		if c.Results == "x" && data != nil {
			return c.Args[written]
		}
	}
	return t.UnknownResults(c, sum, false)
}

// floatsOf returns the slice that v is, or that the matrix or vector v keeps its elements in, or nil.
func floatsOf(t *interp.Thread, v value.Value) *value.Slice {
	for range 6 {
		switch v = v.Unboxed(); p := v.P.(type) {
		case *value.Slice:
			return p
		case *value.Ref:
			v = t.Peek(p)
		case *value.Aggregate:
			i := slices.IndexFunc(p.Elems, func(e value.Value) bool { return e.Kind == value.KindSlice })
			v = v.Part(max(i, 0))
		}
	}
	return nil
}

// matrixCall follows the calls that say where a dense matrix or vector keeps its elements.
// Each is an object whose first field is what its Raw method returns.
func matrixCall(t *interp.Thread, c *interp.Invocation) (value.Value, bool) {
	if c.Pkg != gonum+"mat" {
		return value.Value{}, false
	}
	product := func(x, y value.Value) value.Value { return value.Binary(token.MUL, code.Int64, x, y) }
	data := func(given, n value.Value) value.Value {
		if given.IsZero() {
			return t.NewSlice(t.Frame.Moment()+1, value.Value{}, n, n).Value()
		}
		return t.Slice(given).Value()
	}
	object := func(raw ...value.Value) (value.Value, bool) {
		return t.NewObject(t.Frame.Moment(), value.Tuple(value.Tuple(raw...))).Self.Value(), true
	}
	switch c.Short {
	case "NewDense":
		rows, cols := t.Number(c.Args[0]), t.Number(c.Args[1])
		return object(rows, cols, data(c.Args[2], product(rows, cols)), cols)
	case "NewVecDense":
		n := t.Number(c.Args[0])
		return object(n, data(c.Args[1], n), value.Int(1))
	case "NewSymDense":
		n := t.Number(c.Args[0])
		return object(value.Int('U'), n, data(c.Args[1], product(n, n)), n)
	}
	kind, method, _ := strings.Cut(c.Short, ".")
	if kind != "Dense" && kind != "VecDense" && kind != "SymDense" || floatsOf(t, c.Args[0]) == nil {
		return value.Value{}, false
	}
	raw, elems := t.Peek(t.Pointer(c.Args[0])).Part(0).Shared(), floatsOf(t, c.Args[0])
	rowStart := func() value.Value { return product(t.Number(c.Args[1]), raw.Part(3)) }
	switch c.Short {
	case "Dense.RawMatrix", "VecDense.RawVector", "SymDense.RawSymmetric":
		return raw, true
	case "Dense.Dims":
		return value.Tuple(raw.Part(0), raw.Part(1)), true
	case "VecDense.Len":
		return raw.Part(0), true
	case "Dense.RawRowView":
		return elems.Window(rowStart(), value.Add(rowStart(), raw.Part(1))).Value(), true
	case "Dense.At":
		return t.Load(elems.At(value.Add(rowStart(), c.Args[2])).Value()), true
	case "Dense.Set":
		t.Store(elems.At(value.Add(rowStart(), c.Args[2])).Value(), c.Args[3])
		return value.Value{}, true
	case "VecDense.AtVec":
		return t.Load(elems.At(c.Args[1]).Value()), true
	case "VecDense.SetVec":
		t.Store(elems.At(c.Args[1]).Value(), c.Args[2])
		return value.Value{}, true
	case "Dense.SetRow":
		row := elems.Window(rowStart(), value.Add(rowStart(), raw.Part(1)))
		t.Access(value.Region{Span: row}, interp.Writing)
		t.Fill(row, t.Content(t.Slice(c.Args[2])))
		return value.Value{}, true
	}
	switch {
	case method == "T" || method == "TVec":
		return value.Tuple(c.Args[0]), true // a transpose only refers to its matrix
	case strings.HasPrefix(method, "Slice") || strings.HasSuffix(method, "View"):
		// Which elements it shares is not followed, so it counts as a copy.
		return value.Derive(t.Frame.Moment(), t.Digest(0, c.Args...)).With(value.NonNil), true
	}
	return value.Value{}, false
}
