package code

import (
	"fmt"
	"go/types"

	"github.com/mpivet/mpivet/analyzers/internal/calls"
)

// Shape says where a buffer keeps its elements.
type Shape uint8

const (
	ShapeUnknown   Shape = iota // depends on a type parameter
	ShapeValue                  // T
	ShapePointer                // *T
	ShapeSlice                  // []T
	ShapeResizable              // *[]T
	ShapeBytes                  // a string or a marshaler
	ShapeBytesPointer
)

// A Buffer is what the runtime makes of a type that is passed as a buffer.
type Buffer struct {
	Shape Shape
	Elem  *Type // the T of Shape
	// Uneven says that it points to the runtime's Uneven, whose first field is the slice and second the counts.
	Uneven bool
	// IsView says that it points to the runtime's View, and is otherwise like a slice.
	IsView bool
	// Problem says why the type is no buffer at all, as the end of a sentence about it.
	Problem string
}

// Receivable reports whether a receive has somewhere to write.
func (b Buffer) Receivable() bool { return b.Shape != ShapeValue && b.Shape != ShapeBytes }

// Buffer applies the runtime's rules for buffers to t.
func (t *Type) Buffer() Buffer {
	target, shapes := t, [...]Shape{ShapeValue, ShapeSlice, ShapeBytes}
	if t.Kind == KindPointer && t.Elem != nil {
		target, shapes = t.Elem, [...]Shape{ShapePointer, ShapeResizable, ShapeBytesPointer}
	}
	marshaler := target.Marshals && target.Unmarshals
	switch {
	case target != t && target.Named == calls.Runtime+".Uneven" && len(target.Args) == 1:
		b := (&Type{TypeInfo: TypeInfo{Kind: KindPointer}, Elem: &Type{TypeInfo: TypeInfo{Kind: KindSlice}, Elem: target.Args[0]}}).Buffer()
		b.Uneven = true
		return b
	case target != t && target.Named == calls.Runtime+".View" && len(target.Args) == 1:
		b := (&Type{TypeInfo: TypeInfo{Kind: KindSlice}, Elem: target.Args[0]}).Buffer()
		b.IsView = true
		return b
	case target.Layout().Flat:
		return Buffer{Shape: shapes[0], Elem: target}
	case target.Layout().Undecided:
		return Buffer{}
	case marshaler && !target.Promoted:
		return Buffer{Shape: shapes[2], Elem: target}
	case target.Kind == KindBasic && target.Basic == types.String:
		return Buffer{Shape: shapes[2], Elem: target}
	case target.Kind == KindSlice && (target.Elem == nil || target.Elem.Layout().Undecided):
		return Buffer{}
	case target.Kind == KindSlice && target.Elem.Layout().Flat:
		return Buffer{Shape: shapes[1], Elem: target.Elem}
	case marshaler:
		return Buffer{Problem: "gets its marshaler from an embedded field, which would drop the other fields"}
	}
	return Buffer{Problem: problem(t, target)}
}

func problem(t, target *Type) string {
	switch {
	case target != t && target.Kind == KindPointer:
		return "is a pointer to a pointer"
	case target != t && target.Kind == KindInterface:
		return "points to an interface, which does not say what type to expect"
	case t.Kind == KindBasic && t.Basic == types.UnsafePointer:
		return "carries neither an element type nor a length"
	case target.Kind == KindSlice || target.Kind == KindArray:
		return fmt.Sprintf("has elements of type %s, which is not flat", target.Elem)
	case target.Kind == KindStruct:
		for i, f := range target.Fields {
			if l := f.Layout(); !l.Flat && !l.Undecided {
				return fmt.Sprintf("has the field %s of type %s, which is not flat", target.Names[i], f)
			}
		}
	}
	return "is not made of numbers and bools"
}

// A Layout describes the memory of a flat type, on a 64-bit machine.
type Layout struct {
	Flat      bool
	Undecided bool  // flat or not, depending on a type parameter
	Unit      *Type // the element of an array, however nested; otherwise the type itself
	Count     int64 // of units

	size, align int64
	scalars     []scalar // the first maxScalars
}

type scalar struct {
	kind   types.BasicKind
	offset int64
}

// maxScalars bounds the work on structs with huge arrays inside. Layouts that
// differ only after it count as equal.
const maxScalars = 256

var sizes64 = types.SizesFor("gc", "amd64")

// Layout returns the layout of t.
func (t *Type) Layout() *Layout {
	if t.layout != nil {
		return t.layout
	}
	l := &Layout{Unit: t, Count: 1, align: 1}
	t.layout = l
	switch t.Kind {
	case KindParam:
		l.Undecided = true
	case KindBasic:
		if t.Num != Other && t.Num != String && t.Basic != types.Uintptr {
			l.Flat, l.scalars = true, []scalar{{t.Basic, 0}}
			l.size, l.align = sizes64.Sizeof(types.Typ[t.Basic]), sizes64.Alignof(types.Typ[t.Basic])
		}
	case KindArray:
		e := t.Elem.Layout()
		l.Flat, l.Undecided, l.Unit, l.Count = e.Flat, e.Undecided, e.Unit, e.Count*t.Len
		for range min(t.Len, maxScalars) {
			l.add(e)
		}
		l.size = e.size * t.Len
	case KindStruct:
		l.Flat = true
		for _, f := range t.Fields {
			e := f.Layout()
			if !e.Flat && !e.Undecided {
				l.Flat, l.Undecided = false, false
				return l
			}
			l.Flat, l.Undecided = l.Flat && e.Flat, l.Undecided || e.Undecided
			l.add(e)
		}
		l.size = roundUp(l.size, l.align)
	}
	return l
}

func (l *Layout) add(part *Layout) {
	l.size, l.align = roundUp(l.size, part.align), max(l.align, part.align)
	for _, s := range part.scalars[:min(len(part.scalars), maxScalars-len(l.scalars))] {
		l.scalars = append(l.scalars, scalar{s.kind, l.size + s.offset})
	}
	l.size += part.size
}

func roundUp(n, to int64) int64 { return (n + to - 1) / to * to }

// Disagree reports whether the runtime is sure to refuse a message of one
// buffer's elements for the other's. Text and marshaled values travel as bytes.
func Disagree(a, b Buffer) bool {
	if a.Elem == nil || b.Elem == nil {
		return false
	}
	x, y := a.wireUnit(), b.wireUnit()
	if x.size != y.size || len(x.scalars) != len(y.scalars) {
		return true
	}
	for i := range x.scalars {
		if x.scalars[i] != y.scalars[i] {
			return true
		}
	}
	return false
}

// Weightless reports whether the elements take no memory, so that a message of them is empty.
func (b Buffer) Weightless() bool { return b.Elem != nil && b.wireUnit().size == 0 }

var byteLayout = &Layout{size: 1, scalars: []scalar{{types.Uint8, 0}}}

func (b Buffer) wireUnit() *Layout {
	if b.Shape == ShapeBytes || b.Shape == ShapeBytesPointer {
		return byteLayout
	}
	return b.Elem.Layout().Unit.Layout()
}
