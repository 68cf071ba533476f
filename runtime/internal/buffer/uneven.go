package buffer

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/mpivet/mpivet/runtime/internal/errs"
)

// UnevenMark is the type of the last field of mpi.Uneven, by which it is known.
type UnevenMark struct{}

// uneven is the representation of mpi.Uneven. It starts with its slice, so that
// a pointer to it serves as a pointer to that.
type uneven struct {
	_      header
	counts []int
}

func isUneven(t reflect.Type) bool {
	return t.Kind() == reflect.Struct && t.NumField() == 3 && t.Field(2).Type == reflect.TypeFor[UnevenMark]()
}

func (t *typeInfo) classifyUneven() {
	if err := t.setElements(slice, t.target.Field(0).Type.Elem()); err != nil {
		t.sendErr = fmt.Errorf("%w: %v cannot hold a message: %v", errs.ErrBuffer, t.name, err)
	} else {
		t.uneven, t.resizable = t.pointer, t.pointer
		t.sendErr = fmt.Errorf("%w: an Uneven can only receive, through a pointer, in Gatherv, Allgatherv and Alltoallv",
			errs.ErrBuffer)
	}
	t.recvErr = t.sendErr
}

// ForUneven is ForRecv for a collective that can also fill an mpi.Uneven.
func (b *Buffer) ForUneven(v any) error {
	err := b.ForRecv(v)
	if !b.typ.uneven {
		return err
	}
	p := unpack(v).data
	if p == nil {
		return b.typ.nilError()
	}
	b.Data = capacity(p, b.typ.stride)
	return nil
}

// DeliverCounts sets the counts of v, if it is an mpi.Uneven, to the numbers of
// elements between the given offsets in bytes.
func (b *Buffer) DeliverCounts(v any, offsets []int) {
	if !b.typ.uneven {
		return
	}
	u := (*uneven)(unpack(v).data)
	counts := slices.Grow(u.counts[:0], len(offsets)-1)
	for i, end := range offsets[1:] {
		counts = append(counts, b.Layout.Count(end-offsets[i]))
	}
	u.counts = counts
}
