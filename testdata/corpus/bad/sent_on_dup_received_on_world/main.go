// The send and the receive use different communicators.
package main

import "github.com/mpivet/mpivet/runtime/mpi"

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	if world.Size() < 2 {
		return nil
	}
	private, err := world.Dup()
	if err != nil {
		return err
	}
	defer private.Free()
	x := 1.0
	switch world.Rank() {
	case 0:
		err = private.Send(x, 1, 0) // BUG: deadlock
	case 1:
		_, err = world.Recv(&x, 0, 0) // BUG: deadlock
	}
	return err
}
