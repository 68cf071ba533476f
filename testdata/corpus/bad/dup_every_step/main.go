// Every step duplicates the world and never frees the copy.
//
//corpus:unseen
package main

import "github.com/mpivet/mpivet/runtime/mpi"

func norm(world *mpi.Comm, x float64) (float64, error) {
	private, err := world.Dup() // BUG: lifecycle
	if err != nil {
		return 0, err
	}
	return mpi.AllreduceValue(private, x*x, mpi.Sum) // BUG: lifecycle
}

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	for step := range 100 { // BUG: lifecycle
		if _, err := norm(world, float64(step)); err != nil { // BUG: lifecycle
			return err
		}
	}
	return nil
}
