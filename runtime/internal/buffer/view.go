package buffer

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"unsafe"

	"github.com/mpivet/mpivet/runtime/internal/errs"
	"github.com/mpivet/mpivet/runtime/internal/layout"
	"github.com/mpivet/mpivet/runtime/internal/runs"
	"github.com/mpivet/mpivet/runtime/internal/site"
)

// A View is the form of mpi.View, and its only field.
type View[T any] struct{ selection }

// A selection is some elements of a slice, or the reason why they can't be selected.
type selection struct {
	memory runs.Set
	err    error
	origin site.Call
}

func (View[T]) describe(t *typeInfo) { t.refuse(t.setElements(view, reflect.TypeFor[T]())) }

// newView returns the runs that add finds in data, for which it is given the size of an element.
func newView[T any](name string, data []T, add func(b *runs.Builder, size int) error) View[T] {
	v := View[T]{selection{origin: site.Call{Name: name}}}
	v.origin.Locate()
	var b runs.Builder
	if err := add(&b, int(unsafe.Sizeof(data[0]))); err != nil {
		v.err = fmt.Errorf("%w: the view from %v %v", errs.ErrBuffer, v.origin, err)
	} else {
		v.memory = b.In(runs.Bytes(data))
	}
	return v
}

// Strided is mpi.Strided.
func Strided[T any](data []T, count, length, stride int) View[T] {
	return newView("Strided", data, func(b *runs.Builder, size int) error {
		switch {
		case count < 0 || length < 0:
			return fmt.Errorf("has %d runs of %d elements", count, length)
		case count == 0 || length == 0:
			return nil
		case length > len(data), count > 1 && (stride < 0 || stride > (len(data)-length)/(count-1)):
			return fmt.Errorf("reaches outside its slice of %d elements: it has %d runs of %d, %d apart", len(data), count, length, stride)
		case count > math.MaxInt/max(length*size, 1):
			return fmt.Errorf("has %d runs of %d elements, which is more than memory holds", count, length)
		}
		b.Add(0, length*size, count, stride*size)
		return nil
	})
}

// Indexed is mpi.Indexed.
func Indexed[T any](data []T, indexes []int) View[T] {
	return newView("Indexed", data, func(b *runs.Builder, size int) error {
		for i, index := range indexes {
			if index < 0 || index >= len(data) {
				return fmt.Errorf("reaches outside its slice of %d elements: indexes[%d] is %d", len(data), i, index)
			}
			b.Add(index*size, size, 1, 0)
		}
		return nil
	})
}

// Block is mpi.Block.
func Block[T any](data []T, shape, start, size []int) View[T] {
	return newView("Block", data, func(b *runs.Builder, element int) error {
		if len(shape) == 0 || len(start) != len(shape) || len(size) != len(shape) {
			return fmt.Errorf("has %d dimensions in shape, %d in start and %d in size", len(shape), len(start), len(size))
		}
		room, empty := len(data), false
		for i, n := range shape {
			if n < 0 || start[i] < 0 || size[i] < 0 || size[i] > n-start[i] {
				return fmt.Errorf("reaches outside its array: in dimension %d, of length %d, it takes %d from %d on", i, n, size[i], start[i])
			}
			room, empty = room/max(n, 1), empty || size[i] == 0
		}
		if room == 0 && !slices.Contains(shape, 0) {
			return fmt.Errorf("reaches outside its slice of %d elements, which is too short for the shape %v", len(data), slices.Clone(shape))
		}
		if !empty && element > 0 {
			addBlock(b, shape, start, size, element)
		}
		return nil
	})
}

// addBlock adds the runs of a block that is not empty.
func addBlock(b *runs.Builder, shape, start, size []int, element int) {
	// Loops, innermost first, repeat a run. Those that only make it longer are left out.
	loops := make([]loop, 0, 8)
	offset, length, stride := 0, element, element
	for i := len(shape) - 1; i >= 0; i-- {
		if offset += start[i] * stride; len(loops) == 0 && length == stride {
			length *= size[i]
		} else if size[i] > 1 {
			loops = append(loops, loop{size[i], stride})
		}
		stride *= shape[i]
	}
	if len(loops) == 0 {
		loops = append(loops, loop{count: 1})
	}
	addLoops(b, loops, offset, length)
}

type loop struct{ count, stride int }

func addLoops(b *runs.Builder, loops []loop, offset, length int) {
	outer, inner := loops[len(loops)-1], loops[:len(loops)-1]
	if len(inner) == 0 {
		b.Add(offset, length, outer.count, outer.stride)
		return
	}
	for i := range outer.count {
		addLoops(b, inner, offset+i*outer.stride, length)
	}
}

// check returns the reason why s can't be read, or written.
func (s *selection) check(write bool) error {
	if write && s.memory.Repeats() {
		return fmt.Errorf("%w: the view from %v would receive twice into one element", errs.ErrBuffer, s.origin)
	}
	return s.err
}

// selectView sets Data to a view's elements if they are contiguous, and otherwise to
// a stage, which it fills unless the view is to be written.
func (b *Buffer) selectView(s *selection, write bool) error {
	if err := s.check(write); err != nil {
		return err
	}
	if b.pattern = s.memory.Pattern; b.pattern == nil {
		b.Data = s.memory.Span
	} else if b.useStage(s.memory.Len()); !write {
		s.memory.Pack(b.Data, 0)
	}
	return nil
}

// Flat returns the user's own memory in v, which is a flat value, a pointer to one, a slice, a
// string or a view. It copies nothing, and so suits buffers that are large or long-lived.
// A pointer to a slice or a string stands for its present elements, and can't be written.
// Errors wrap ErrBuffer.
//
// v escapes.
func Flat(v any, write bool) (runs.Set, layout.ID, error) {
	w := unpack(v)
	t := lookup(w.typ)
	switch {
	case t.sendErr != nil:
		return runs.Set{}, 0, t.sendErr
	case write && t.recvErr != nil:
		return runs.Set{}, 0, t.recvErr
	case t.pointer && w.data == nil:
		return runs.Set{}, 0, t.nilError()
	case t.shape == marshaler:
		return runs.Set{}, 0, fmt.Errorf("%w: %v is marshaled, but this call needs flat memory", errs.ErrBuffer, t.name)
	case write && t.resizable:
		return runs.Set{}, 0, fmt.Errorf("%w: %v is resizable, but this call needs a buffer of a fixed length", errs.ErrBuffer, t.name)
	case t.shape == view:
		s := (*selection)(w.data)
		return s.memory, t.layout, s.check(write)
	case t.shape == fixed:
		return runs.Of(bytesAt(escape(w.data), t.stride)), t.layout, nil
	}
	return runs.Of(contents(w.data, t.stride)), t.layout, nil
}

// Resizable reports whether v is a buffer that a receive would resize.
func Resizable(v any) bool { return lookup(unpack(v).typ).resizable }

var escaped struct {
	never bool
	p     unsafe.Pointer
}

// escape makes the compiler keep what p points to off the stack.
func escape(p unsafe.Pointer) unsafe.Pointer {
	if escaped.never {
		escaped.p = p
	}
	return p
}
