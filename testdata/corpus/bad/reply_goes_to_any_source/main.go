// The reply goes to the wildcard that was asked for, not to the rank in the status.
package main

import "github.com/mpivet/mpivet/runtime/mpi"

func serve(c *mpi.Comm, client int) error {
	var question int
	if _, err := c.Recv(&question, client, 0); err != nil {
		return err
	}
	return c.Send(2*question, client, 1) // BUG: argument
}

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	if world.Size() < 2 {
		return nil
	}
	switch world.Rank() {
	case 0:
		return serve(world, mpi.AnySource) // BUG: argument
	case 1:
		var answer int
		_, err := world.Sendrecv(21, 0, 0, &answer, 0, 1) // BUG: argument
		return err
	}
	return nil
}
