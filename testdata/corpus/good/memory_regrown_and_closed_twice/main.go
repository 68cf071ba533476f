// Memory is freed when it is replaced, and Close forgets what it has freed.
package main

import "github.com/mpivet/mpivet/runtime/mpi"

type arena struct{ data []float64 }

func (a *arena) reserve(n int) {
	if len(a.data) >= n {
		return
	}
	bigger := mpi.Alloc[float64](n)
	copy(bigger, a.data)
	a.Close()
	a.data = bigger
}

func (a *arena) Close() {
	if a.data != nil {
		mpi.Free(a.data)
		a.data = nil
	}
}

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	var a arena
	defer a.Close()
	for n := 1; n < 100; n *= 3 {
		a.reserve(n)
		if err := world.Bcast(a.data[:n], 0); err != nil {
			return err
		}
	}
	a.Close()
	return nil
}
