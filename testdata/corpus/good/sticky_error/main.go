// A wrapper remembers its first error and skips later calls.
package main

import (
	"os"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() {
	mpi.Main(run)
}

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
func run(world *mpi.Comm) error {
	s := &session{c: world}
	s.barrier()
	s.stat(".")
	s.barrier()
	return s.err
}
