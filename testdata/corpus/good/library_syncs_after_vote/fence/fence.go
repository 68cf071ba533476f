// Package fence holds ranks back.
package fence

import "github.com/mpivet/mpivet/runtime/mpi"

// Wait returns once all ranks have called it.
func Wait(c *mpi.Comm) error { return c.Barrier() }
