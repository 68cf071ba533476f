// The key reverses the ranks, but the roles are still chosen by the rank in the world.
package main

import "github.com/mpivet/mpivet/runtime/mpi"

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	if world.Size() < 2 {
		return nil
	}
	reversed, err := world.Split(0, world.Size()-world.Rank())
	if err != nil {
		return err
	}
	defer reversed.Free()
	x := 0
	switch world.Rank() { // BUG: deadlock
	case 0:
		err = reversed.Send(x, 1, 0) // BUG: deadlock
	case 1:
		_, err = reversed.Recv(&x, 0, 0) // BUG: deadlock
	}
	return err
}
