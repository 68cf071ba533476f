// Package layout says how the elements of a flat type lie in memory, in a form
// that fits a message's header and that two ranks compare in one instruction.
//
// A type is flat if it is a number, a bool, or an array or struct of flat
// types. Two types have the same layout if, once outer arrays are taken as
// their elements, they hold the same kinds at the same offsets and have the
// same size. Names and nesting do not count.
package layout

import (
	"encoding/binary"
	"fmt"
	"hash/fnv"
	"math"
	"reflect"
	"strings"
	"sync"
)

// An ID identifies an element's layout. Its upper half is the element's size,
// so that a message can be counted without knowing its type. Its lower half is
// the reflect.Kind of a lone number or bool, or else a hash of the fields.
type ID uint64

const (
	// Bytes is the layout of []byte and string.
	Bytes = 1<<32 | ID(reflect.Uint8)
	// Marshaled is the layout of what MarshalBinary returns.
	Marshaled ID = 1<<32 | 0xff

	hashed = 1 << 31 // keeps hashes apart from kinds
)

// Size returns the size of one element in bytes.
func (id ID) Size() int { return int(id >> 32) }

// Count returns the number of elements in n bytes. As in MPI, elements of no
// size count as none.
func (id ID) Count(n int) int {
	if id.Size() == 0 {
		return 0
	}
	return n / id.Size()
}

// descriptions maps the hashed IDs that this process has computed to text.
var descriptions sync.Map

// String describes the layout as "float64" or "struct{int32; 3 x float64}".
// Of a struct that only another process has used, just the size is known.
func (id ID) String() string {
	if id == Marshaled {
		return "marshaled bytes"
	}
	if id&hashed == 0 {
		return reflect.Kind(uint32(id)).String()
	}
	if text, ok := descriptions.Load(id); ok {
		return text.(string)
	}
	return fmt.Sprintf("a %d-byte struct (layout %08x)", id.Size(), uint32(id))
}

// Element returns t without its outer arrays.
func Element(t reflect.Type) reflect.Type {
	for t.Kind() == reflect.Array {
		t = t.Elem()
	}
	return t
}

// Of returns the layout of t's elements, or an error that says why t is not
// flat. It walks the type on each call.
func Of(t reflect.Type) (ID, error) {
	t = Element(t)
	if err := checkFlat(t, ""); err != nil {
		return 0, err
	}
	if uint64(t.Size()) > math.MaxUint32 {
		return 0, fmt.Errorf("one %v takes 4 GiB or more", t)
	}
	size := ID(t.Size()) << 32
	runs := appendRuns(nil, t, 0)
	if len(runs) == 1 && runs[0].count == 1 && runs[0].size == t.Size() {
		return size | ID(runs[0].kind), nil
	}
	id := size | hashed | ID(hash(runs))
	descriptions.LoadOrStore(id, describe(runs, t.Size()))
	return id, nil
}

// checkFlat explains why t, the type of the field at path, is not flat.
func checkFlat(t reflect.Type, path string) error {
	switch elem := Element(t); {
	case elem.Kind() == reflect.Struct:
		for field := range elem.Fields() {
			if err := checkFlat(field.Type, path+"."+field.Name); err != nil {
				return err
			}
		}
		return nil
	case reflect.Bool <= elem.Kind() && elem.Kind() <= reflect.Complex128 && elem.Kind() != reflect.Uintptr:
		return nil
	case path == "":
		return fmt.Errorf("%v is not a number, a bool, or an array or struct of those", t)
	}
	return fmt.Errorf("field %s has type %v, which is not flat", path[1:], t)
}

// A run is count values of one kind, each of the given size, with no gaps.
type run struct {
	kind                reflect.Kind
	offset, size, count uintptr
}

// appendRuns appends the values of a t at offset, joining neighbours of a kind.
func appendRuns(runs []run, t reflect.Type, offset uintptr) []run {
	elem := Element(t)
	if t.Size() == 0 {
		return runs
	}
	if elem.Kind() == reflect.Struct {
		for end := offset + t.Size(); offset < end; offset += elem.Size() {
			for field := range elem.Fields() {
				runs = appendRuns(runs, field.Type, offset+field.Offset)
			}
		}
		return runs
	}
	count := t.Size() / elem.Size()
	if len(runs) > 0 {
		last := &runs[len(runs)-1]
		if last.kind == elem.Kind() && last.offset+last.count*last.size == offset {
			last.count += count
			return runs
		}
	}
	return append(runs, run{elem.Kind(), offset, elem.Size(), count})
}

func hash(runs []run) uint32 {
	h := fnv.New64a()
	var word []byte
	for _, r := range runs {
		word = append(word[:0], byte(r.kind))
		word = binary.AppendUvarint(word, uint64(r.offset))
		word = binary.AppendUvarint(word, uint64(r.count))
		h.Write(word)
	}
	sum := h.Sum64()
	return uint32(sum ^ sum>>32)
}

// describe lists the first runs. Where there is padding it adds the offsets and
// the size, since two layouts may differ in nothing else.
func describe(runs []run, size uintptr) string {
	const shown = 8
	padding := size
	for _, r := range runs {
		padding -= r.size * r.count
	}
	var fields []string
	for _, r := range runs[:min(len(runs), shown)] {
		field := r.kind.String()
		if r.count > 1 {
			field = fmt.Sprintf("%d x %s", r.count, field)
		}
		if padding > 0 {
			field = fmt.Sprintf("%s at %d", field, r.offset)
		}
		fields = append(fields, field)
	}
	if len(runs) > shown {
		fields = append(fields, "...")
	}
	text := "struct{" + strings.Join(fields, "; ") + "}"
	if padding > 0 || len(runs) > shown {
		text += fmt.Sprintf(" of %d bytes", size)
	}
	return text
}
