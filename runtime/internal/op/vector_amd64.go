//go:build !race

package op

import (
	"reflect"

	"golang.org/x/sys/cpu"
)

const (
	// vectorBlock is how many bytes a turn of an assembly loop combines.
	vectorBlock = 64
	// vectorRun bounds one call, since assembly cannot be preempted.
	vectorRun = 1 << 20
)

// A vectorKernel is a Kernel on n bytes, a positive multiple of vectorBlock.
type vectorKernel func(dst, a, b *byte, n int)

func vectorize() {
	if !cpu.X86.HasAVX2 {
		return
	}
	Sum.accelerate(addFloat64, reflect.Float64, reflect.Complex128)
	Sum.accelerate(addFloat32, reflect.Float32, reflect.Complex64)
	Sum.accelerate(addInt64, reflect.Int, reflect.Int64, reflect.Uint, reflect.Uint64)
	Sum.accelerate(addInt32, reflect.Int32, reflect.Uint32)
	Prod.accelerate(mulFloat64, reflect.Float64)
	Prod.accelerate(mulFloat32, reflect.Float32)
	Min.accelerate(minFloat64, reflect.Float64)
	Min.accelerate(minFloat32, reflect.Float32)
	Max.accelerate(maxFloat64, reflect.Float64)
	Max.accelerate(maxFloat32, reflect.Float32)
	And.accelerate(andBits, reflect.Bool)
	Or.accelerate(orBits, reflect.Bool)
	for kind := reflect.Int; kind <= reflect.Uint64; kind++ {
		BitAnd.accelerate(andBits, kind)
		BitOr.accelerate(orBits, kind)
		BitXor.accelerate(xorBits, kind)
	}
}

// accelerate leaves to the portable kernels only what follows the last block.
func (o *Op) accelerate(vector vectorKernel, kinds ...reflect.Kind) {
	for _, kind := range kinds {
		portable := o.kernels[kind]
		o.kernels[kind] = func(dst, a, b []byte) {
			for len(dst) >= vectorBlock {
				n := min(len(dst)&^(vectorBlock-1), vectorRun)
				vector(&dst[0], &a[:n][0], &b[:n][0], n)
				dst, a, b = dst[n:], a[n:], b[n:]
			}
			portable(dst, a, b)
		}
	}
}

func addFloat64(dst, a, b *byte, n int)
func addFloat32(dst, a, b *byte, n int)
func addInt64(dst, a, b *byte, n int)
func addInt32(dst, a, b *byte, n int)
func mulFloat64(dst, a, b *byte, n int)
func mulFloat32(dst, a, b *byte, n int)
func minFloat64(dst, a, b *byte, n int)
func minFloat32(dst, a, b *byte, n int)
func maxFloat64(dst, a, b *byte, n int)
func maxFloat32(dst, a, b *byte, n int)
func andBits(dst, a, b *byte, n int)
func orBits(dst, a, b *byte, n int)
func xorBits(dst, a, b *byte, n int)
