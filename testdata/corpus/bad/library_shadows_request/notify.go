// Package notify is a library with no main. A shadowed variable loses a request.
package notify

import "github.com/mpivet/mpivet/runtime/mpi"

// Parent tells the parent in a binary tree that this rank is ready, and runs work meanwhile.
func Parent(c *mpi.Comm, work func()) error {
	var req *mpi.Request
	if c.Rank() > 0 {
		req := c.Isend(true, (c.Rank()-1)/2, 0) // BUG: request
		_ = req                                 // BUG: request
	}
	work()
	_, err := req.Wait() // BUG: request
	return err
}
