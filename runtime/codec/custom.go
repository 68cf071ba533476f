package codec

import (
	"reflect"
	"unsafe"
)

// A Custom is the pair of functions that a //mpi:codec directive names.
type Custom[T any] struct {
	encode  func(T) ([]byte, error)
	decode  func([]byte) (T, error)
	nilable bool
}

// NewCustom returns the codec of two functions. They never see a nil pointer or interface.
func NewCustom[T any](encode func(T) ([]byte, error), decode func([]byte) (T, error)) Custom[T] {
	kind := reflect.TypeFor[T]().Kind()
	return Custom[T]{encode, decode, kind == reflect.Pointer || kind == reflect.Interface}
}

// Put writes *v.
func (c Custom[T]) Put(e *Encoder, v *T) {
	if !c.nilable || OpenPointer(e, *(**byte)(unsafe.Pointer(v))) {
		e.Marshaled(c.encode(*v))
	}
}

// Get reads *v.
func (c Custom[T]) Get(d *Decoder, v *T) {
	if !c.nilable || d.bool() {
		d.Unmarshal(func(data []byte) (err error) {
			*v, err = c.decode(data)
			return err
		})
	}
}

// An Override is a [Custom] of any type.
type Override interface {
	plan() (reflect.Type, *plan)
}

func (c Custom[T]) plan() (reflect.Type, *plan) {
	made := planOf(c.Put, c.Get)
	made.pointers = c.nilable
	return reflect.TypeFor[T](), made
}
