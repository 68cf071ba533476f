package stats

import "github.com/mpivet/mpivet/runtime/mpi"

func Log(c *mpi.Comm) error {
	println(c.Size())
	return nil
}
