// A wrapper looks at its argument by reflection and encodes what isn't flat.
package main

import (
	"encoding/json"
	"reflect"
	"unsafe"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func share(c *mpi.Comm, v any) error {
	switch reflect.TypeOf(v).Elem().Kind() {
	case reflect.Int, reflect.Float64, reflect.Bool, reflect.String:
		return c.Bcast(v, 0)
	}
	text, err := json.Marshal(v)
	if err != nil {
		return err
	}
	if err := c.Bcast(&text, 0); err != nil {
		return err
	}
	return json.Unmarshal(text, v)
}

func asBytes[T any](v []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(v))), len(v)*int(unsafe.Sizeof(v[0])))
}

func main() {
	mpi.Main(func(c *mpi.Comm) error {
		steps, names, cells := c.Rank(), map[string][]int{"a": {1}}, []float64{1, 2}
		for _, v := range []any{&steps, &names} {
			if err := share(c, v); err != nil {
				return err
			}
		}
		for range steps {
			if err := c.Barrier(); err != nil {
				return err
			}
		}
		raw := make([]byte, 16*c.Size())
		return c.Allgather(asBytes(cells), raw)
	})
}
