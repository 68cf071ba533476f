package mpi

import "github.com/mpivet/mpivet/runtime/internal/engine"

// collectives is a communicator's state for its collectives.
type collectives struct{}

// finishCollectives reports collectives that other ranks call while this one finalizes.
func (c *Comm) finishCollectives(call engine.Call) error { return nil }
