package scope

import (
	"reflect"

	"github.com/mpivet/mpivet/runtime/codec"
)

// A Generic is what a field's type turns out to be, in one instance of a generic scope.
type Generic struct {
	name, definition string
	coded            any   // a Coded
	err              error // why the type can't travel
}

// Reflect builds the codec of a field whose type depends on a type parameter.
func Reflect[T any](overrides ...codec.Override) *Generic {
	c, definition, err := codec.Reflect[T](overrides...)
	return &Generic{reflect.TypeFor[T]().String(), definition, Coded[T](c), err}
}

// CodedOf returns the Coded that [Reflect] built for the port's field.
func CodedOf[T any](p *Port) Coded[T] {
	if p == noPort { // every call fails, but only after it has encoded its value
		return Coded[T]{Append: func(buf []byte, _ *T) ([]byte, error) { return buf, nil }}
	}
	return p.field.Generic.coded.(Coded[T])
}
