package coll

import "github.com/mpivet/mpivet/runtime/internal/stall"

// Describe tells reports what a wait for one of c's messages, or for its task, is about.
func (c *Call) Describe(op *stall.Op) {
	op.Kind, op.Name, op.Members, op.Background = stall.Collective, c.String(), c.Members(), c.queued && c.waiter.Name == ""
}
