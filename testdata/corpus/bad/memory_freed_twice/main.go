// The buffer is freed by hand and again by a deferred Close.
package main

import "github.com/mpivet/mpivet/runtime/mpi"

type field struct{ data []float64 }

func (f *field) Close() {
	mpi.Free(f.data) // BUG: lifecycle
}

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	f := &field{data: mpi.Alloc[float64](64)}
	defer f.Close() // BUG: lifecycle
	if err := world.Bcast(f.data, 0); err != nil {
		return err
	}
	mpi.Free(f.data) // BUG: lifecycle
	return nil       // BUG: lifecycle
}
