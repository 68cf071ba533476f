package stdlib

import (
	"strings"

	"github.com/mpivet/mpivet/analyzers/internal/code"
	"github.com/mpivet/mpivet/analyzers/internal/interp"
	"github.com/mpivet/mpivet/analyzers/internal/value"
)

// One rank often reads the settings, and the others get them as JSON or gob. So what is decoded
// from a message is taken to be what was encoded, if the run has encoded just one value of the type.

// coded returns the struct that an encoder or a decoder is given, and a key for its type and the format.
func coded(c *interp.Invocation) (v value.Value, key string, ok bool) {
	box, ok := c.Args[len(c.Args)-1].P.(*value.Iface)
	if !ok || c.Pkg != "encoding/json" && c.Pkg != "encoding/gob" {
		return v, "", false
	}
	of := box.Type
	if of.Kind == code.KindPointer && of.Elem != nil {
		of = of.Elem
	}
	return box.Val, c.Pkg + " " + of.ID(), of.Kind == code.KindStruct
}

// noteEncoded keeps what the call encodes, if it does.
func noteEncoded(t *interp.Thread, c *interp.Invocation, name string) {
	if name != "Encode" && name != "Marshal" {
		return
	}
	if v, key, ok := coded(c); ok {
		if r, isPointer := v.P.(*value.Ref); isPointer {
			v = t.Peek(r).Shared()
		}
		t.HasEncoded = true
		t.Encoded[key] = append(t.Encoded[key], t.Clone(v, t.Frame.Moment(), func(v value.Value) value.Value { return v }))
	}
}

// decodeKnown stores what the call decodes from data, and reports whether it knows that.
func decodeKnown(t *interp.Thread, c *interp.Invocation, name string, data value.Value) bool {
	if name != "Decode" && !strings.HasPrefix(name, "Unmarshal") || !data.Is(value.Travelled) && (data.Is(value.Input) || !t.HasEncoded) {
		return false
	}
	v, key, ok := coded(c)
	if !ok || len(t.Encoded[key]) != 1 || v.Kind != value.KindRef || value.AnyPart(t.Peek(t.Pointer(v)), isHandle) {
		return false
	}
	t.Store(v, t.Clone(t.Encoded[key][0], t.Frame.Moment(), func(v value.Value) value.Value {
		v.Why = nil
		return v.With(value.Agreed | value.Travelled)
	}))
	return true
}

func isHandle(v value.Value) bool { return v.Kind == value.KindHandle || v.Kind == value.KindFunc }
