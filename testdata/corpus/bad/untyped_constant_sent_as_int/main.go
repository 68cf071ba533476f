// The constant 0 travels as an int, and the receiver wants a float64.
package main

import "github.com/mpivet/mpivet/runtime/mpi"

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	if world.Size() < 2 {
		return nil
	}
	switch world.Rank() {
	case 0:
		return world.Send(0, 1, 4) // BUG: buftype
	case 1:
		var boundary float64
		_, err := world.Recv(&boundary, mpi.AnySource, mpi.AnyTag) // BUG: buftype
		return err
	}
	return nil
}
