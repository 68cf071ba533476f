// Barrier tags and message tags are built from uniform strings, enums and types.
package main

import (
	"fmt"
	"hash/fnv"
	"io"
	"math/rand/v2"
	"path/filepath"
	"reflect"
	"runtime"

	"github.com/mpivet/mpivet/runtime/mpi"
)

type phase int

func (p phase) String() string { return [...]string{"predict", "correct"}[p] }

type field struct {
	name string
	data []float64
}

func tagOf(name string) int {
	h := fnv.New32a()
	io.WriteString(h, name)
	return int(h.Sum32() % 1000)
}

func mark(c *mpi.Comm) error {
	_, file, line, _ := runtime.Caller(1)
	return c.BarrierTag(fmt.Sprintf("%s:%d", filepath.Base(file), line))
}

func main() {
	mpi.Main(func(c *mpi.Comm) error {
		f := field{"rho", []float64{rand.Float64()}}
		for p := range phase(2) {
			if err := c.BarrierTag(fmt.Sprintf("%v/%s/%T/%d", p, f.name, f, len(f.data))); err != nil {
				return err
			}
		}
		tag := tagOf(f.name)
		if _, err := c.Sendrecv(f.data[0], (c.Rank()+1)%c.Size(), tag, f.data, (c.Rank()+c.Size()-1)%c.Size(), tagOf("rho")); err != nil {
			return err
		}
		for i := range reflect.TypeOf(f).NumField() {
			if err := c.BarrierTag(reflect.ValueOf(f).Type().Field(i).Name); err != nil {
				return err
			}
		}
		for range reflect.ValueOf(f.data).Len() {
			if err := mark(c); err != nil {
				return err
			}
		}
		return nil
	})
}
