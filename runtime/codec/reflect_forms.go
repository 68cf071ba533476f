package codec

import (
	"fmt"
	"reflect"
	"strings"
	"unsafe"

	"github.com/mpivet/mpivet/internal/fieldtag"
)

// structure fills in the plan of a type that travels part by part, and describes the parts.
func (p *planner) structure(made *plan, t reflect.Type, path string) (how string, err error) {
	refuse := func(what, why string) (string, error) {
		return "", fmt.Errorf("%s is %s (%v), %s; send plain data instead", path, what, t, why)
	}
	switch t.Kind() {
	case reflect.Bool:
		*made = *planOf(func(e *Encoder, v *bool) { PutBool(e, *v) }, GetBool[bool])
		made.lossy = false
	case reflect.String:
		*made = *planOf(func(e *Encoder, v *string) { PutString(e, *v) }, GetString[string])
		made.lossy = false
	case reflect.Struct:
		return p.planStruct(made, t, path)
	case reflect.Array:
		return fmt.Sprintf("[%d]%v", t.Len(), t.Elem()), p.planArray(made, t, path)
	case reflect.Slice:
		return "[]" + t.Elem().String(), p.planSlice(made, t, path)
	case reflect.Pointer:
		return "*" + t.Elem().String(), p.planPointer(made, t, path)
	case reflect.Map:
		return fmt.Sprintf("map[%v]%v", t.Key(), t.Elem()), p.planMap(made, t, path)
	case reflect.Chan:
		return refuse("a channel", "which exists only inside one process")
	case reflect.Func:
		return refuse("a function", "which exists only inside one process")
	case reflect.Interface:
		return refuse("an interface", "whose dynamic type the receiver can't know")
	case reflect.Uintptr, reflect.UnsafePointer:
		return refuse("an address", "which means nothing to another process")
	default:
		made.asMemory(t)
	}
	return t.Kind().String(), nil
}

func (made *plan) asMemory(t reflect.Type) {
	size := int(t.Size())
	made.plain, made.size = true, size
	made.put = func(e *Encoder, v unsafe.Pointer) { e.write(unsafe.Slice((*byte)(v), size)) }
	made.get = func(d *Decoder, v unsafe.Pointer) { copy(unsafe.Slice((*byte)(v), size), d.take(size)) }
}

// asEmpty gives a value with nothing to encode one byte, so that a decoder's work is bounded by its input.
func (made *plan) asEmpty() {
	made.put = func(e *Encoder, _ unsafe.Pointer) { PutBool(e, false) }
	made.get = func(d *Decoder, _ unsafe.Pointer) { d.bool() }
}

func (p *planner) planStruct(made *plan, t reflect.Type, path string) (string, error) {
	type member struct {
		*plan
		offset uintptr
	}
	var (
		members []member
		texts   []string
	)
	plain, size := p.flat(t), 0
	for field := range t.Fields() {
		skipped, err := fieldtag.Skipped(string(field.Tag))
		if err != nil {
			return "", fmt.Errorf("%s.%s has %w", path, field.Name, err)
		}
		if made.lossy = made.lossy || skipped; skipped || field.Name == "_" {
			continue
		}
		part, err := p.plan(field.Type, path+"."+field.Name)
		if err != nil {
			return "", err
		}
		members, texts = append(members, member{part, field.Offset}), append(texts, field.Name+" "+field.Type.String())
		plain, size = plain && part.plain, size+part.size
		made.lossy, made.pointers = made.lossy || part.lossy, made.pointers || part.pointers || part.open
	}
	switch {
	case plain:
		made.asMemory(t)
	case size == 0:
		made.asEmpty()
	default:
		made.size = size
		made.put = func(e *Encoder, v unsafe.Pointer) {
			for _, m := range members {
				m.put(e, unsafe.Add(v, m.offset))
			}
		}
		made.get = func(d *Decoder, v unsafe.Pointer) {
			for _, m := range members {
				m.get(d, unsafe.Add(v, m.offset))
			}
		}
	}
	return "struct{" + strings.Join(texts, ", ") + "}", nil
}

// putAll writes the n values of the given size that start at v.
func (made *plan) putAll(e *Encoder, v unsafe.Pointer, n, size int) {
	if made.plain {
		e.write(unsafe.Slice((*byte)(v), n*size))
		return
	}
	for i := range n {
		made.put(e, unsafe.Add(v, i*size))
	}
}

func (made *plan) getAll(d *Decoder, v unsafe.Pointer, n, size int) {
	if made.plain {
		copy(unsafe.Slice((*byte)(v), n*size), d.take(n*size))
		return
	}
	for i := range n {
		made.get(d, unsafe.Add(v, i*size))
	}
}

func (p *planner) planArray(made *plan, t reflect.Type, path string) error {
	elem, err := p.plan(t.Elem(), path+"[i]")
	n, size := t.Len(), int(t.Elem().Size())
	made.lossy, made.pointers = elem.lossy, elem.pointers || elem.open
	switch {
	case elem.plain:
		made.asMemory(t)
	case n == 0:
		made.asEmpty()
	default:
		made.size = n * elem.size
		made.put = func(e *Encoder, v unsafe.Pointer) { elem.putAll(e, v, n, size) }
		made.get = func(d *Decoder, v unsafe.Pointer) { elem.getAll(d, v, n, size) }
	}
	return err
}

// putThrough runs put for what a reference leads to, and in a recursive type watches for cycles.
func (p *planner) putThrough(e *Encoder, address unsafe.Pointer, size uintptr, put func()) {
	if !p.recursive {
		put()
	} else if e.enter(address, size) {
		put()
		e.Leave()
	}
}

func (p *planner) getThrough(d *Decoder, get func()) {
	if !p.recursive {
		get()
	} else if d.Enter() {
		get()
		d.Leave()
	}
}

func (p *planner) planSlice(made *plan, t reflect.Type, path string) error {
	elem, err := p.plan(t.Elem(), path+"[i]")
	size := int(t.Elem().Size())
	made.put = func(e *Encoder, v unsafe.Pointer) {
		s := *(*[]struct{})(v) // all slices have the same header
		if data := unsafe.Pointer(unsafe.SliceData(s)); OpenSlice(e, s) {
			p.putThrough(e, data, uintptr(len(s)*size), func() { elem.putAll(e, data, len(s), size) })
		}
	}
	made.get = func(d *Decoder, v unsafe.Pointer) {
		n, ok := d.length(elem.size)
		if !ok {
			return
		}
		s := reflect.MakeSlice(t, n, n)
		if reflect.NewAt(t, v).Elem().Set(s); n > 0 {
			p.getThrough(d, func() { elem.getAll(d, s.UnsafePointer(), n, size) })
		}
	}
	return err
}

func (p *planner) planPointer(made *plan, t reflect.Type, path string) error {
	made.pointers = true
	elem, err := p.plan(t.Elem(), path)
	made.put = func(e *Encoder, v unsafe.Pointer) {
		target := *(*unsafe.Pointer)(v)
		if PutBool(e, target != nil); target != nil {
			p.putThrough(e, target, t.Elem().Size(), func() { elem.put(e, target) })
		}
	}
	made.get = func(d *Decoder, v unsafe.Pointer) {
		if d.bool() && d.claim(1, elem.size) {
			target := reflect.New(t.Elem()).UnsafePointer()
			*(*unsafe.Pointer)(v) = target
			p.getThrough(d, func() { elem.get(d, target) })
		}
	}
	return err
}

func (p *planner) planMap(made *plan, t reflect.Type, path string) error {
	key, err := p.plan(t.Key(), path+"'s key")
	if err != nil {
		return err
	}
	elem, err := p.plan(t.Elem(), path+"[k]")
	putEntries := func(e *Encoder, m reflect.Value) {
		var keys *Keys
		if key.lossy && !key.pointers {
			keys = NewKeys()
		}
		k, v := reflect.New(t.Key()), reflect.New(t.Elem())
		for entry := m.MapRange(); entry.Next(); {
			k.Elem().SetIterKey(entry)
			v.Elem().SetIterValue(entry)
			start := len(e.buf)
			if key.put(e, k.UnsafePointer()); keys != nil {
				keys.start = start
				keys.End(e, entry.Key().Interface())
			}
			elem.put(e, v.UnsafePointer())
		}
	}
	getEntries := func(d *Decoder, m reflect.Value, n int) {
		k, v := reflect.New(t.Key()), reflect.New(t.Elem())
		for ; n > 0 && d.err == nil; n-- {
			key.get(d, k.UnsafePointer())
			elem.get(d, v.UnsafePointer())
			m.SetMapIndex(k.Elem(), v.Elem())
			k.Elem().SetZero()
			v.Elem().SetZero()
		}
	}
	made.put = func(e *Encoder, v unsafe.Pointer) {
		m := reflect.NewAt(t, v).Elem()
		if e.length(m.Len(), m.IsNil()); m.Len() > 0 {
			p.putThrough(e, m.UnsafePointer(), 0, func() { putEntries(e, m) })
		}
	}
	made.get = func(d *Decoder, v unsafe.Pointer) {
		n, ok := d.entries(key.size + elem.size)
		if !ok {
			return
		}
		m := reflect.MakeMapWithSize(t, n)
		if reflect.NewAt(t, v).Elem().Set(m); n > 0 {
			d.watch(m.Interface(), n)
			p.getThrough(d, func() { getEntries(d, m, n) })
		}
	}
	return err
}
