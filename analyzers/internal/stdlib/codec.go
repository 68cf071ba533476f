package stdlib

import (
	"go/token"
	"slices"
	"strings"

	"github.com/mpivet/mpivet/analyzers/internal/code"
	"github.com/mpivet/mpivet/analyzers/internal/interp"
	"github.com/mpivet/mpivet/analyzers/internal/value"
)

// One rank often reads the settings, and the others get them as JSON or gob. So what is decoded
// from a message is taken to be what was encoded, if the bytes are known to be the same, or the run has encoded just one struct of the type.

// coded returns what an encoder or a decoder is given, or nil, with the type that travels and a key for that and the format.
func coded(c *interp.Invocation) (box *value.Iface, of *code.Type, key string) {
	box, ok := c.Args[len(c.Args)-1].P.(*value.Iface)
	if !ok || c.Pkg != "encoding/json" && c.Pkg != "encoding/gob" {
		return nil, nil, ""
	}
	if of = box.Type; of.Kind == code.KindPointer && of.Elem != nil {
		of = of.Elem
	}
	return box, of, c.Pkg + " " + of.ID()
}

// noteEncoded keeps what the call has encoded, if it has.
func noteEncoded(t *interp.Thread, c *interp.Invocation, name string, result value.Value) {
	if name != "Encode" && name != "Marshal" {
		return
	}
	if box, of, key := coded(c); box != nil {
		v := box.Val
		if of != box.Type {
			r, ok := unlessNil(v).P.(*value.Ref)
			if !ok {
				return
			}
			v = t.Peek(r).Shared()
		}
		t.HasEncoded = true
		v = t.Clone(v, t.Frame.Moment(), func(v value.Value) value.Value { return v })
		e := interp.Encoding{Val: v}
		if name == "Marshal" {
			e.Bytes = t.Behind(result.Part(0)).Val
		}
		t.Encoded[key] = append(t.Encoded[key], e)
	}
}

// unlessNil returns a merged pointer without the cases in which it is nil, as it is beside an error.
func unlessNil(v value.Value) value.Value {
	e := v.Expr(token.IF)
	if e == nil {
		return v
	}
	switch y, z := unlessNil(e.Y), unlessNil(e.Z); {
	case y.IsZero():
		return z
	case z.IsZero(), value.Same(y, z):
		return y
	}
	return v
}

// decodeKnown stores what the call decodes from data, and reports whether it knows that.
func decodeKnown(t *interp.Thread, c *interp.Invocation, name string, data value.Value) bool {
	if name != "Decode" && !strings.HasPrefix(name, "Unmarshal") || !data.Is(value.Travelled) && (data.Is(value.Input) || !t.HasEncoded) {
		return false
	}
	box, of, key := coded(c)
	if box == nil || box.Val.Kind != value.KindRef || value.AnyPart(t.Peek(t.Pointer(box.Val)), isHandle) {
		return false
	}
	sources := t.Encoded[key]
	i := slices.IndexFunc(sources, func(e interp.Encoding) bool {
		s, ok := c.Args[0].P.(*value.Slice)
		return ok && s.Whole() && data.Why == nil && !e.Bytes.IsZero() && value.Same(e.Bytes, s.Array.Obj.Val)
	})
	if i < 0 && (len(sources) != 1 || of.Kind != code.KindStruct) {
		return false
	}
	t.Store(box.Val, t.Clone(sources[max(i, 0)].Val, t.Frame.Moment(), func(v value.Value) value.Value {
		v.Why = nil
		return v.With(value.Agreed | value.Travelled)
	}))
	return true
}

func isHandle(v value.Value) bool { return v.Kind == value.KindHandle || v.Kind == value.KindFunc }
