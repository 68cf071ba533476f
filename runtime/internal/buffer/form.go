package buffer

import (
	"fmt"
	"reflect"
	"slices"
	"unsafe"

	"github.com/mpivet/mpivet/runtime/internal/errs"
	"github.com/mpivet/mpivet/runtime/internal/runs"
)

// A form is a field that says what kind of buffer its struct is, where the struct's
// shape would not. Only this package's types are forms.
type form interface{ describe(t *typeInfo) }

// formOf returns the form among t's own fields, or nil.
func formOf(t reflect.Type) form {
	if t.Kind() != reflect.Struct {
		return nil
	}
	for field := range t.Fields() {
		if f, ok := reflect.Zero(field.Type).Interface().(form); ok && field.Type.PkgPath() == ownPath {
			return f
		}
	}
	return nil
}

var ownPath = reflect.TypeFor[Buffer]().PkgPath()

// UnevenOf is the form of mpi.Uneven, which starts as a [Proxy] does.
type UnevenOf[T any] struct{}

func (UnevenOf[T]) describe(t *typeInfo) {
	if t.refuse(t.setElements(slice, reflect.TypeFor[T]())) {
		return
	}
	t.uneven, t.resizable = t.pointer, t.pointer
	t.sendErr = fmt.Errorf("%w: an Uneven can only receive, through a pointer, in Gatherv, Allgatherv and Alltoallv",
		errs.ErrBuffer)
	t.recvErr = t.sendErr
}

// A Proxy, passed by pointer, receives what a wrapper then turns into the value of one of the
// user's variables. It serves as &p.Data does, and in a v collective as an mpi.Uneven.
// Meanwhile the variable is in flight, so that a second receive into it is refused.
type Proxy[T any] struct {
	Data     []T
	Counts   []int
	Variable []byte // from [Variable]; may be nil
	_        proxyOf[T]
}

// Variable returns the memory of *p, or nil if p is.
func Variable[T any](p *T) []byte {
	if p == nil {
		return nil
	}
	return runs.Bytes(unsafe.Slice(p, 1))
}

type proxyOf[T any] struct{}

func (proxyOf[T]) describe(t *typeInfo) {
	if !t.refuse(t.setElements(slice, reflect.TypeFor[T]())) {
		t.uneven, t.resizable, t.proxy = true, true, true
	}
}

// InPlace is the type of mpi.InPlace.
type InPlace struct{ _ inPlace }

type inPlace struct{}

func (inPlace) describe(t *typeInfo) {
	t.sendErr = fmt.Errorf("%w: InPlace stands only for the send buffer of a rank that also receives "+
		"in a collective, or for the receive buffer of a scatter's root", errs.ErrBuffer)
	t.recvErr = t.sendErr
}

// ForUneven is ForRecv for a collective that can also fill an mpi.Uneven.
func (b *Buffer) ForUneven(v any) error {
	err := b.ForRecv(v)
	if err == nil || !b.typ.uneven {
		return err
	}
	p := unpack(v).data
	if p == nil {
		return b.typ.nilError()
	}
	b.Data = capacity(p, b.typ.stride)
	b.setVariable(p)
	return nil
}

// DeliverCounts sets the counts of v, if it has any, to the numbers of
// elements between the given offsets in bytes, of which there is at least one.
func (b *Buffer) DeliverCounts(v any, offsets []int) {
	if !b.typ.uneven {
		return
	}
	field := (*[]int)(unsafe.Add(unpack(v).data, unsafe.Offsetof(Proxy[byte]{}.Counts)))
	counts := slices.Grow((*field)[:0], len(offsets)-1)
	for i, end := range offsets[1:] {
		counts = append(counts, b.Layout.Count(end-offsets[i]))
	}
	*field = counts
}
