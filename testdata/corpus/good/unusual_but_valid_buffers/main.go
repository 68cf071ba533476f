// Named slices, nested arrays, strings, resizable buffers, a time and an empty struct all travel.
package main

import (
	"fmt"
	"time"

	"github.com/mpivet/mpivet/runtime/mpi"
)

type vec3 [3]float64

type path []vec3

type body struct {
	Position vec3
	Flags    [2]struct{ On bool }
	Phase    complex128
}

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	p, b, title, when := path{{1, 2, 3}}, &body{}, "", time.Time{}
	var raw []byte
	if world.Rank() == 0 {
		title, raw, when = "run", []byte{1}, time.Unix(5, 0)
	}
	for _, buf := range []any{p, &p, b, &b.Position, b.Position[:], &title, &raw, &when, &p[0][1]} {
		if err := world.Bcast(buf, 0); err != nil {
			return err
		}
	}
	if got, want := len(title)+len(raw)+int(when.Unix()), 9; got != want {
		return fmt.Errorf("got %v, want %v", got, want)
	}
	return nil
}
