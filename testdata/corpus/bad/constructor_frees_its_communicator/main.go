// The constructor defers Free on the communicator that it returns.
package main

import "github.com/mpivet/mpivet/runtime/mpi"

type solver struct{ comm *mpi.Comm }

func newSolver(world *mpi.Comm) (*solver, error) {
	comm, err := world.Dup()
	if err != nil {
		return nil, err
	}
	defer comm.Free()               // BUG: lifecycle
	return &solver{comm: comm}, nil // BUG: lifecycle
}

func (s *solver) step() error { return s.comm.Barrier() } // BUG: lifecycle

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	s, err := newSolver(world) // BUG: lifecycle
	if err != nil {
		return err
	}
	return s.step() // BUG: lifecycle
}
