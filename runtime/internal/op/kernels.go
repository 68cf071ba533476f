package op

import (
	"reflect"
	"unsafe"

	"github.com/mpivet/mpivet/runtime/internal/layout"
)

type integer interface {
	int | int8 | int16 | int32 | int64 | uint | uint8 | uint16 | uint32 | uint64
}

type ordered interface{ integer | float32 | float64 }

type number interface {
	ordered | complex64 | complex128
}

// locatedKinds gives the kind of the value in each layout of a located pair.
var locatedKinds = map[layout.ID]reflect.Kind{}

func init() {
	addInteger[int]()
	addInteger[int8]()
	addInteger[int16]()
	addInteger[int32]()
	addInteger[int64]()
	addInteger[uint]()
	addInteger[uint8]()
	addInteger[uint16]()
	addInteger[uint32]()
	addInteger[uint64]()
	addOrdered[float32]()
	addOrdered[float64]()
	addNumber[complex64]()
	addNumber[complex128]()
	And.kernels[reflect.Bool], Or.kernels[reflect.Bool] = bitAnd[uint8], bitOr[uint8]
	MinLoc.located, MaxLoc.located = true, true
	vectorize()
}

func addNumber[T number]() {
	kind := reflect.TypeFor[T]().Kind()
	Sum.kernels[kind], Prod.kernels[kind] = sum[T], prod[T]
}

func addOrdered[T ordered]() {
	addNumber[T]()
	kind := reflect.TypeFor[T]().Kind()
	Min.kernels[kind], Max.kernels[kind] = minimum[T], maximum[T]
	MinLoc.kernels[kind], MaxLoc.kernels[kind] = minLoc[T], maxLoc[T]
	id, _ := layout.Of(reflect.TypeFor[located[T]]())
	locatedKinds[id] = kind
}

func addInteger[T integer]() {
	addOrdered[T]()
	kind := reflect.TypeFor[T]().Kind()
	BitAnd.kernels[kind], BitOr.kernels[kind], BitXor.kernels[kind] = bitAnd[T], bitOr[T], bitXor[T]
}

// typed returns a kernel's arguments as slices of T.
func typed[T any](dst, a, b []byte) (d, x, y []T) {
	n := len(dst) / max(int(unsafe.Sizeof(*new(T))), 1)
	view := func(s []byte) []T {
		return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(s[:len(dst)]))), n)
	}
	return view(dst), view(a), view(b)
}

func sum[T number](dst, a, b []byte) {
	d, x, y := typed[T](dst, a, b)
	for i := range d {
		d[i] = x[i] + y[i]
	}
}

func prod[T number](dst, a, b []byte) {
	d, x, y := typed[T](dst, a, b)
	for i := range d {
		d[i] = x[i] * y[i]
	}
}

func minimum[T ordered](dst, a, b []byte) {
	d, x, y := typed[T](dst, a, b)
	for i := range d {
		d[i] = min(x[i], y[i])
	}
}

func maximum[T ordered](dst, a, b []byte) {
	d, x, y := typed[T](dst, a, b)
	for i := range d {
		d[i] = max(x[i], y[i])
	}
}

func bitAnd[T integer](dst, a, b []byte) {
	d, x, y := typed[T](dst, a, b)
	for i := range d {
		d[i] = x[i] & y[i]
	}
}

func bitOr[T integer](dst, a, b []byte) {
	d, x, y := typed[T](dst, a, b)
	for i := range d {
		d[i] = x[i] | y[i]
	}
}

func bitXor[T integer](dst, a, b []byte) {
	d, x, y := typed[T](dst, a, b)
	for i := range d {
		d[i] = x[i] ^ y[i]
	}
}

// located has the layout of mpi.Loc.
type located[T ordered] struct {
	value T
	rank  int
}

func minLoc[T ordered](dst, a, b []byte) {
	d, x, y := typed[located[T]](dst, a, b)
	for i := range d {
		d[i] = better(x[i], y[i], x[i].value < y[i].value, y[i].value < x[i].value)
	}
}

func maxLoc[T ordered](dst, a, b []byte) {
	d, x, y := typed[located[T]](dst, a, b)
	for i := range d {
		d[i] = better(x[i], y[i], x[i].value > y[i].value, y[i].value > x[i].value)
	}
}

// better picks the pair whose value wins. As with Min and Max a NaN beats any
// number, so that the result says where it arose. The lower rank breaks a tie.
func better[T ordered](x, y located[T], xWins, yWins bool) located[T] {
	xNaN, yNaN := x.value != x.value, y.value != y.value
	switch {
	case xWins || xNaN && !yNaN:
		return x
	case yWins || yNaN && !xNaN || y.rank < x.rank:
		return y
	}
	return x
}
