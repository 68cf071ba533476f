// The receiver asks for the second message first, which works only while the first is buffered.
package main

import "github.com/mpivet/mpivet/runtime/mpi"

const (
	tagMesh = iota + 1
	tagField
)

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	if world.Size() < 2 {
		return nil
	}
	mesh, field := make([]int32, 100), make([]float64, 100)
	switch world.Rank() {
	case 0:
		if err := world.Send(mesh, 1, tagMesh); err != nil { // BUG: deadlock
			return err
		}
		return world.Send(field, 1, tagField) // BUG: deadlock
	case 1:
		if _, err := world.Recv(field, 0, tagField); err != nil { // BUG: deadlock
			return err
		}
		_, err := world.Recv(mesh, 0, tagMesh) // BUG: deadlock
		return err
	}
	return nil
}
