package stdlib

import (
	"strings"

	"github.com/mpivet/mpivet/analyzers/internal/code"
	"github.com/mpivet/mpivet/analyzers/internal/interp"
	"github.com/mpivet/mpivet/analyzers/internal/value"
)

// One rank often reads the settings, and the others get them as JSON or gob. So what is decoded
// from a message is taken to be what was encoded, if the run has only one value of the type that it can be.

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

// noteEncoded keeps what the call encodes, if it does.
func noteEncoded(t *interp.Thread, c *interp.Invocation, name string) {
	if name != "Encode" && name != "Marshal" {
		return
	}
	if box, of, key := coded(c); box != nil {
		v := box.Val
		if r, ok := v.P.(*value.Ref); ok && of != box.Type { // a map is a ref too
			v = t.Peek(r).Shared()
		}
		t.HasEncoded = true
		v = t.Clone(v, t.Frame.Moment(), func(v value.Value) value.Value { return v })
		t.Encoded[key] = append(t.Encoded[key], interp.Encoding{Val: v, Meetings: t.Meetings})
	}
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
	if len(sources) != 1 || of.Kind != code.KindStruct {
		if sources = lastBefore(sources, t.Meetings); len(sources) != 1 || !data.Is(value.Agreed) || data.Why != nil {
			return false
		}
	}
	t.Store(box.Val, t.Clone(sources[0].Val, t.Frame.Moment(), func(v value.Value) value.Value {
		v.Why = nil
		return v.With(value.Agreed | value.Travelled)
	}))
	return true
}

// lastBefore returns the encodings that a broadcast among the first meetings is likeliest to have carried.
func lastBefore(all []interp.Encoding, meetings int) (last []interp.Encoding) {
	for _, e := range all {
		switch {
		case e.Meetings >= meetings:
		case last == nil || e.Meetings > last[0].Meetings:
			last = []interp.Encoding{e}
		case e.Meetings == last[0].Meetings:
			last = append(last, e)
		}
	}
	return last
}

func isHandle(v value.Value) bool { return v.Kind == value.KindHandle || v.Kind == value.KindFunc }
