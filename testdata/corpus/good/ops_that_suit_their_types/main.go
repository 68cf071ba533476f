// Each op is picked for its type, and a custom one reduces a struct.
package main

import (
	"fmt"

	"github.com/mpivet/mpivet/runtime/mpi"
)

type best struct {
	Value float64
	Rank  int
}

var lowest = mpi.NewOp("lowest", func(a, b best) best {
	if b.Value < a.Value {
		return b
	}
	return a
})

type mask uint8

func combine[T any](c *mpi.Comm, v T) (T, error) {
	op := mpi.Sum
	switch any(v).(type) {
	case bool:
		op = mpi.Or
	case mask:
		op = mpi.BitOr
	case best:
		op = lowest
	}
	return mpi.AllreduceValue(c, v, op)
}

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	if _, err := combine(world, true); err != nil {
		return err
	}
	if _, err := combine(world, mask(1)); err != nil {
		return err
	}
	if _, err := combine(world, [2]complex128{1, 2}); err != nil {
		return err
	}
	b, err := combine(world, best{Value: -float64(world.Rank()), Rank: world.Rank()})
	if err != nil {
		return err
	}
	if got, want := b.Rank, world.Size()-1; got != want {
		return fmt.Errorf("got %v, want %v", got, want)
	}
	return nil
}
