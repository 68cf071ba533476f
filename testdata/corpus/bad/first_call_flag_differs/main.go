// The root fills the cache ahead of time, so it alone skips the Bcast of the first lookup.
package main

import (
	"fmt"

	"github.com/mpivet/mpivet/runtime/mpi"
)

type table struct {
	comm   *mpi.Comm
	loaded bool
	values [4]float64
}

func (t *table) lookup(i int) (float64, error) {
	if !t.loaded { // BUG: collective
		if err := t.comm.Bcast(&t.values, 0); err != nil { // BUG: collective
			return 0, err
		}
		t.loaded = true
	}
	return t.values[i], nil
}

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	t := &table{comm: world}
	if world.Rank() == 0 { // BUG: collective
		t.values = [4]float64{1, 2, 3, 4}
		t.loaded = true // BUG: collective
	}
	x, err := t.lookup(2) // BUG: collective
	if err != nil {
		return err
	}
	fmt.Println(x)
	return nil
}
