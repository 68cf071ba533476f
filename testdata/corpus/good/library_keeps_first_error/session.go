// Package session remembers its first error, skips later calls, and returns the error.
package session

import (
	"os"

	"github.com/mpivet/mpivet/runtime/mpi"
)

type session struct {
	c   *mpi.Comm
	err error
}

func (s *session) barrier() {
	if s.err == nil {
		s.err = s.c.Barrier()
	}
}

func (s *session) stat(name string) {
	if s.err == nil {
		_, s.err = os.Stat(name)
	}
}

// Check makes sure that all ranks see a file.
func Check(c *mpi.Comm, name string) error {
	s := &session{c: c}
	s.stat(name)
	s.barrier()
	return s.err
}
