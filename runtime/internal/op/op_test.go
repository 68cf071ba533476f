package op

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"testing"
	"unsafe"

	"github.com/mpivet/mpivet/runtime/internal/errs"
	"github.com/mpivet/mpivet/runtime/internal/layout"
)

func bytesOf[T any](s []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(s))), len(s)*int(unsafe.Sizeof(s[0])))
}

func bind[T any](o *Op) (Kernel, error) {
	t := reflect.TypeFor[T]()
	id, _ := layout.Of(t)
	kernel, _, err := o.Bind(t, id)
	return kernel, err
}

// check compares o with want on lengths around the vector blocks, in place too.
func check[T any](t *testing.T, o *Op, values []T, want func(a, b T) T) {
	t.Helper()
	kernel, err := bind[T](o)
	if err != nil {
		t.Fatal(err)
	}
	random := rand.New(rand.NewPCG(1, 2))
	for _, n := range []int{0, 1, 7, 8, 9, 63, 64, 65, 200} {
		for target := range 3 {
			args := [3][]T{make([]T, n), make([]T, n), make([]T, n)}
			expected := make([]T, n)
			for i := range n {
				args[0][i], args[1][i] = values[random.IntN(len(values))], values[random.IntN(len(values))]
				expected[i] = want(args[0][i], args[1][i])
			}
			kernel(bytesOf(args[target]), bytesOf(args[0]), bytesOf(args[1]))
			// As text, all NaNs are equal and the two zeros differ.
			if fmt.Sprint(args[target]) != fmt.Sprint(expected) {
				t.Fatalf("%v of %T:\ngot  %v\nwant %v", o, values, args[target], expected)
			}
		}
	}
}

func checkNumbers[T number](t *testing.T, values ...T) {
	check(t, Sum, values, func(a, b T) T { return a + b })
	check(t, Prod, values, func(a, b T) T { return a * b })
}

func checkOrdered[T ordered](t *testing.T, values ...T) {
	checkNumbers(t, values...)
	check(t, Min, values, func(a, b T) T { return min(a, b) })
	check(t, Max, values, func(a, b T) T { return max(a, b) })
}

func checkIntegers[T integer](t *testing.T) {
	values := []T{0, 1, 6, 127, ^T(0), ^T(0) / 2, ^T(77)}
	checkOrdered(t, values...)
	check(t, BitAnd, values, func(a, b T) T { return a & b })
	check(t, BitOr, values, func(a, b T) T { return a | b })
	check(t, BitXor, values, func(a, b T) T { return a ^ b })
}

func checkFloats[T float32 | float64](t *testing.T) {
	checkOrdered(t, 0, 1.5, -3, 1e30, T(math.Copysign(0, -1)), T(math.NaN()), T(math.Inf(1)), T(math.Inf(-1)))
}

func TestKernels(t *testing.T) {
	for _, test := range []func(*testing.T){
		checkIntegers[int], checkIntegers[int8], checkIntegers[int16], checkIntegers[int32], checkIntegers[int64],
		checkIntegers[uint], checkIntegers[uint8], checkIntegers[uint16], checkIntegers[uint32], checkIntegers[uint64],
		checkFloats[float32], checkFloats[float64],
	} {
		test(t)
	}
	checkNumbers[complex64](t, 1, 2i, -3+4i)
	checkNumbers[complex128](t, 1, 2i, -3+4i)
	check(t, And, []bool{false, true}, func(a, b bool) bool { return a && b })
	check(t, Or, []bool{false, true}, func(a, b bool) bool { return a || b })
	minus := func(a, b int) int { return a - b }
	check(t, New("minus", minus), []int{1, 5, 9}, minus)
}

func TestLocated(t *testing.T) {
	type pair = located[float32]
	nan := float32(math.NaN())
	for _, test := range []struct {
		a, b             pair
		minRank, maxRank int
	}{
		{pair{1, 0}, pair{2, 1}, 0, 1},
		{pair{2, 4}, pair{2, 3}, 3, 3},
		{pair{1, 0}, pair{nan, 1}, 1, 1},
		{pair{nan, 2}, pair{nan, 1}, 1, 1},
	} {
		for o, want := range map[*Op]int{MinLoc: test.minRank, MaxLoc: test.maxRank} {
			kernel, err := bind[pair](o)
			if err != nil {
				t.Fatal(err)
			}
			got := make([]pair, 2)
			kernel(bytesOf(got), bytesOf([]pair{test.a, test.b}), bytesOf([]pair{test.b, test.a}))
			if got[0].rank != want || got[1].rank != want {
				t.Errorf("%v of %v and %v = %v, want rank %d", o, test.a, test.b, got, want)
			}
		}
	}
}

func TestUnsuitable(t *testing.T) {
	for i, test := range []struct {
		op   *Op
		bind func(*Op) (Kernel, error)
	}{
		{nil, bind[int]},
		{Sum, bind[bool]},
		{Sum, bind[struct{ X float64 }]},
		{Min, bind[complex128]},
		{And, bind[int]},
		{BitOr, bind[float64]},
		{MinLoc, bind[int]},
		{Min, bind[located[int]]},
		{New[int]("nil", nil), bind[int]},
		{New("other type", func(a, _ int64) int64 { return a }), bind[int]},
		{New("not flat", func(a, _ string) string { return a }), bind[byte]},
	} {
		if _, err := test.bind(test.op); !errors.Is(err, errs.ErrArgument) {
			t.Errorf("case %d: got %v, want ErrArgument", i, err)
		}
	}
}
