// The communicator is freed at the end of the first step and used in the second.
package main

import "github.com/mpivet/mpivet/runtime/mpi"

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	rows, err := world.Split(world.Rank()/2, 0)
	if err != nil {
		return err
	}
	for range 3 {
		if err := rows.Barrier(); err != nil { // BUG: lifecycle
			return err
		}
		if err := rows.Free(); err != nil { // BUG: lifecycle
			return err
		}
	}
	return nil
}
