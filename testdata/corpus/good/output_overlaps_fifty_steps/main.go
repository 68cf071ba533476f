// A gather starts every hundred steps, and is waited for fifty steps later.
package main

import (
	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() {
	mpi.Main(run)
}

func run(world *mpi.Comm) error {
	snapshot, all := make([]float64, 4), make([]float64, 4*world.Size())
	var req *mpi.Request
	for step := range 2000 {
		switch step % 100 {
		case 0:
			snapshot[0] = float64(step)
			req = world.Igather(snapshot, all, 0)
		case 50:
			if _, err := req.Wait(); err != nil {
				return err
			}
		case 97, 98:
			snapshot[1] = all[0]
		}
		if _, err := mpi.AllreduceValue(world, step, mpi.Max); err != nil {
			return err
		}
	}
	return nil
}
