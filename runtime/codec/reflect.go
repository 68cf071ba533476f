package codec

import (
	"encoding"
	"fmt"
	"maps"
	"reflect"
	"strings"
	"time"
	"unsafe"

	"github.com/mpivet/mpivet/internal/fieldtag"
	"github.com/mpivet/mpivet/runtime/internal/buffer"
	"github.com/mpivet/mpivet/runtime/internal/errs"
)

// Reflect builds the codec of a type that the generator could not know, because it depends
// on a type parameter. It also returns a definition of what travels, for ranks to compare.
// If the type can't travel, the error wraps mpi.ErrBuffer.
//
// The rules are those of generated codecs, except that all unexported fields can be reached.
// So MarshalText, which may leave things out, serves only where the fields can't travel.
func Reflect[T any](overrides ...Override) (_ Codec[T], definition string, _ error) {
	p := &planner{plans: map[reflect.Type]*plan{
		reflect.TypeFor[error]():     planOf(PutError, GetError),
		reflect.TypeFor[time.Time](): planOf(PutTime, GetTime),
	}}
	p.plans[reflect.TypeFor[error]()].pointers = true
	for _, override := range overrides {
		t, custom := override.plan()
		p.plans[t] = custom
	}
	root, err := p.plan(reflect.TypeFor[T](), reflect.TypeFor[T]().String())
	if err != nil {
		return Codec[T]{}, "", fmt.Errorf("%w: %w", errs.ErrBuffer, err)
	}
	return Codec[T]{
		Append: func(buf []byte, v *T) ([]byte, error) {
			e := NewEncoder(buf)
			root.put(e, unsafe.Pointer(v))
			return e.Finish()
		},
		Parse: func(data []byte, v *T) error {
			d := NewDecoder(data)
			root.get(d, unsafe.Pointer(v))
			return d.Finish()
		},
	}, strings.Join(p.definitions, "; "), nil
}

// A plan encodes and decodes the values of one type, given their addresses.
type plan struct {
	put func(*Encoder, unsafe.Pointer)
	get func(*Decoder, unsafe.Pointer)

	size     int  // a lower bound on that of the encoding
	plain    bool // the encoding is the memory
	lossy    bool // values that differ may be encoded alike
	pointers bool // values that are encoded alike may differ once decoded
	open     bool // it is still being planned
}

// planOf returns the plan of a type that has a form of its own.
func planOf[T any](put func(*Encoder, *T), get func(*Decoder, *T)) *plan {
	return &plan{
		put:  func(e *Encoder, p unsafe.Pointer) { put(e, (*T)(p)) },
		get:  func(d *Decoder, p unsafe.Pointer) { get(d, (*T)(p)) },
		size: 1, lossy: true,
	}
}

// A planner plans one type and all that it reaches.
type planner struct {
	plans       map[reflect.Type]*plan
	definitions []string
	recursive   bool // some type reaches itself, so references are counted
}

// plan returns the plan of t, which path leads to.
func (p *planner) plan(t reflect.Type, path string) (*plan, error) {
	if known := p.plans[t]; known != nil {
		p.recursive = p.recursive || known.open
		return known, nil
	}
	made := &plan{size: 1, open: true}
	p.plans[t] = made
	defer func() { made.open = false }()
	how, err := p.choose(made, t, path)
	if t.Name() != "" && t.PkgPath() != "" {
		p.definitions = append(p.definitions, t.String()+" is "+how)
	}
	return made, err
}

// choose fills in the plan of t, and says how t travels.
func (p *planner) choose(made *plan, t reflect.Type, path string) (how string, err error) {
	hidden := hasHiddenField(t)
	switch {
	case t.PkgPath() == "gonum.org/v1/gonum/mat" && (t.Name() == "Dense" || t.Name() == "SymDense" || t.Name() == "VecDense"):
		made.put = func(e *Encoder, v unsafe.Pointer) { PutMatrix(e, reflect.NewAt(t, v).Interface().(Matrix)) }
		made.get = func(d *Decoder, v unsafe.Pointer) { GetMatrix(d, reflect.NewAt(t, v).Interface().(Matrix)) }
		return "a matrix", nil
	case p.flat(t):
	case binaryMarshaler.plan(made, t):
		return "encoded by MarshalBinary", nil
	case hidden && gobMarshaler.plan(made, t):
		return "encoded by GobEncode", nil
	case hidden && textMarshaler.suits(t):
		plans, definitions := maps.Clone(p.plans), p.definitions
		if how, err = p.structure(made, t, path); err == nil {
			return how, nil
		}
		p.plans, p.definitions = plans, definitions // some of the new ones are unfinished
		textMarshaler.plan(made, t)
		return "encoded by MarshalText", nil
	}
	return p.structure(made, t, path)
}

func hasHiddenField(t reflect.Type) bool {
	if t.Kind() == reflect.Struct {
		for field := range t.Fields() {
			if !field.IsExported() && field.Name != "_" {
				return true
			}
		}
	}
	return false
}

// flat reports whether all of t travels, and as numbers and bools.
func (p *planner) flat(t reflect.Type) bool {
	if known := p.plans[t]; known != nil && known.lossy {
		return false
	}
	switch kind := t.Kind(); kind {
	case reflect.Array:
		return p.flat(t.Elem())
	case reflect.Struct:
		for field := range t.Fields() {
			if skipped, _ := fieldtag.Skipped(string(field.Tag)); skipped || !p.flat(field.Type) {
				return false
			}
		}
		return true
	default:
		return reflect.Bool <= kind && kind <= reflect.Complex128 && kind != reflect.Uintptr
	}
}

// A marshaler is a pair of methods by which a type encodes itself.
type marshaler[M any] struct {
	marshal   func(M) ([]byte, error)
	unmarshal func(M, []byte) error
	// These look the methods up by constant names, so that the linker can still drop all others.
	findMarshal, findUnmarshal func(reflect.Type) (reflect.Method, bool)
}

type (
	binaryMethods interface {
		encoding.BinaryMarshaler
		encoding.BinaryUnmarshaler
	}
	gobMethods interface {
		GobEncode() ([]byte, error)
		GobDecode([]byte) error
	}
	textMethods interface {
		encoding.TextMarshaler
		encoding.TextUnmarshaler
	}
)

var (
	binaryMarshaler = marshaler[binaryMethods]{binaryMethods.MarshalBinary, binaryMethods.UnmarshalBinary,
		func(t reflect.Type) (reflect.Method, bool) { return t.MethodByName("MarshalBinary") },
		func(t reflect.Type) (reflect.Method, bool) { return t.MethodByName("UnmarshalBinary") }}
	gobMarshaler = marshaler[gobMethods]{gobMethods.GobEncode, gobMethods.GobDecode,
		func(t reflect.Type) (reflect.Method, bool) { return t.MethodByName("GobEncode") },
		func(t reflect.Type) (reflect.Method, bool) { return t.MethodByName("GobDecode") }}
	textMarshaler = marshaler[textMethods]{textMethods.MarshalText, textMethods.UnmarshalText,
		func(t reflect.Type) (reflect.Method, bool) { return t.MethodByName("MarshalText") },
		func(t reflect.Type) (reflect.Method, bool) { return t.MethodByName("UnmarshalText") }}
)

// suits reports whether t itself declares both methods, the second on its pointer.
func (m marshaler[M]) suits(t reflect.Type) bool {
	_, byValue := m.findUnmarshal(t)
	return !byValue && reflect.PointerTo(t).Implements(reflect.TypeFor[M]()) &&
		!buffer.Promoted(t, m.findMarshal) && !buffer.Promoted(t, m.findUnmarshal)
}

// plan fills in the plan of t if the methods suit it.
func (m marshaler[M]) plan(made *plan, t reflect.Type) bool {
	if !m.suits(t) {
		return false
	}
	*made = plan{
		put: func(e *Encoder, v unsafe.Pointer) { e.Marshaled(m.marshal(reflect.NewAt(t, v).Interface().(M))) },
		get: func(d *Decoder, v unsafe.Pointer) {
			d.Unmarshal(func(data []byte) error { return m.unmarshal(reflect.NewAt(t, v).Interface().(M), data) })
		},
		size: 1, lossy: true,
	}
	return true
}
