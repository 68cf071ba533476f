// A first-call flag and a sync.Once guard collectives, and all ranks make the first call together.
package main

import (
	"fmt"
	"sync"

	"github.com/mpivet/mpivet/runtime/mpi"
)

type table struct {
	comm   *mpi.Comm
	loaded bool
	values [4]int
	once   sync.Once
	total  int
}

func (t *table) lookup(i int) (int, error) {
	if !t.loaded {
		if t.comm.Rank() == 0 {
			t.values = [4]int{1, 2, 3, 4}
		}
		if err := t.comm.Bcast(&t.values, 0); err != nil {
			return 0, err
		}
		t.loaded = true
	}
	var err error
	t.once.Do(func() { t.total, err = mpi.AllreduceValue(t.comm, 1, mpi.Sum) })
	return t.values[i] * t.total, err
}

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	t := &table{comm: world}
	for i := range 4 {
		x, err := t.lookup((i + world.Rank()) % 4)
		if err != nil {
			return err
		}
		if got, want := x, ((i+world.Rank())%4+1)*world.Size(); got != want {
			return fmt.Errorf("got %v, want %v", got, want)
		}
	}
	return nil
}
