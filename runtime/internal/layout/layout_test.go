package layout

import (
	"reflect"
	"strings"
	"testing"
	"unsafe"
)

func of[T any](t *testing.T) ID {
	t.Helper()
	id, err := Of(reflect.TypeFor[T]())
	if err != nil {
		t.Fatal(err)
	}
	return id
}

func TestLayoutsAreEqualOnlyWithinAGroup(t *testing.T) {
	type celsius float64
	type pair struct {
		A int32
		B float64
	}
	groups := [][]ID{
		{of[float64](t), of[celsius](t), of[[3]float64](t), of[[2][2]celsius](t), of[struct{ X float64 }](t)},
		{of[byte](t), Bytes},
		{Marshaled},
		{of[int](t)},
		{of[int64](t)},
		{of[complex128](t)},
		{of[struct{ X, Y float64 }](t), of[struct{ V [2]float64 }](t), of[struct{ V [2]struct{ x celsius } }](t)},
		{of[pair](t), of[[4]pair](t), of[struct{ P pair }](t)},
		{of[struct{ P, Q pair }](t), of[struct{ P [2]pair }](t)},
		{of[struct {
			B float64
			A int32
		}](t)},
		{of[struct {
			A, B int8
			C    int32
		}](t)},
		{of[struct {
			A int8
			_ [0]int16
			B int8
			C int32
		}](t)},
		{of[struct{}](t)},
	}
	for i, group := range groups {
		for j, other := range groups {
			for _, id := range group {
				if (id == other[0]) != (i == j) {
					t.Errorf("%v of group %d against %v of group %d: equal = %t", id, i, other[0], j, i != j)
				}
			}
		}
	}
}

func TestString(t *testing.T) {
	for id, want := range map[ID]string{
		of[[3]float32](t):                "float32",
		of[struct{ X, Y, Z float64 }](t): "struct{3 x float64}",
		of[struct {
			A bool
			B int32
		}](t): "struct{bool at 0; int32 at 4} of 8 bytes",
		24<<32 | hashed | 1: "a 24-byte struct (layout 80000001)",
	} {
		if got := id.String(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestNotFlat(t *testing.T) {
	type nested struct{ Inner [2]struct{ Name string } }
	for typ, want := range map[reflect.Type]string{
		reflect.TypeFor[uintptr]():        "uintptr is not",
		reflect.TypeFor[unsafe.Pointer](): "unsafe.Pointer is not",
		reflect.TypeFor[[0]*int]():        "*int is not",
		reflect.TypeFor[nested]():         "field Inner.Name has type string",
	} {
		if _, err := Of(typ); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("Of(%v) = %v, want an error with %q", typ, err, want)
		}
	}
}
