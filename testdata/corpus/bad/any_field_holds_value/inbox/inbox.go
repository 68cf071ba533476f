// Package inbox receives into slots.
package inbox

import "github.com/mpivet/mpivet/runtime/mpi"

// Slot says where a message comes from and where it goes.
type Slot struct {
	Source int
	Into   any
}

// Fill receives one message.
func Fill(c *mpi.Comm, s Slot) error {
	_, err := c.Recv(s.Into, s.Source, 0) // BUG: buftype
	return err
}
