package mpi

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"unsafe"

	"github.com/mpivet/mpivet/runtime/internal/arena"
	"github.com/mpivet/mpivet/runtime/internal/claim"
	"github.com/mpivet/mpivet/runtime/internal/layout"
	"github.com/mpivet/mpivet/runtime/internal/runs"
	"github.com/mpivet/mpivet/runtime/internal/site"
)

// Alloc returns n zero elements outside the Go heap, which ranks of one host can copy straight
// from each other. Release them with [Free]. Alloc panics if T is not flat or n is negative.
func Alloc[T any](n int) []T {
	t := reflect.TypeFor[T]()
	if _, err := layout.Of(t); err != nil {
		misuse("Alloc", fmt.Errorf("%w: %w", ErrBuffer, err))
	}
	size := int(t.Size())
	if n < 0 || size > 0 && n > math.MaxInt/size {
		misuse("Alloc", fmt.Errorf("%w: the length %d is out of range", ErrArgument, n))
	}
	if n*size == 0 {
		return make([]T, n)
	}
	memory, err := arena.Alloc(n * size)
	if err != nil {
		misuse("Alloc", err)
	}
	return unsafe.Slice((*T)(unsafe.Pointer(&memory[0])), n)
}

// Free releases a slice that [Alloc] returned, and does nothing with one of no capacity.
// It panics if the memory came from elsewhere, was already freed, or is still in flight.
func Free[T any](buf []T) {
	if uintptr(cap(buf))*reflect.TypeFor[T]().Size() == 0 {
		return
	}
	err := arena.Free(runs.Address(buf))
	if pinned, ok := errors.AsType[*arena.PinnedError](err); ok {
		if call, ok := pinned.User.(*claim.Table).Holder(pinned.Memory); ok {
			err = fmt.Errorf("%w for %v; Wait for the request first", err, call)
		}
	}
	if err != nil {
		misuse("Free", fmt.Errorf("%w: %w", ErrBuffer, err))
	}
}

func misuse(function string, err error) {
	panic(fmt.Errorf("mpi.%s at %v: %w", function, site.Caller(false), err))
}
