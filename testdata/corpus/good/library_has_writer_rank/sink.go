// Package writerfile gives only the last rank a file. Callers use Serve where IsServer
// holds, and Finish elsewhere, so with several ranks each calls Agree once. A job of one rank
// has the file in Finish, and skips an Agree that has no partner.
package writerfile

import (
	"fmt"
	"os"

	"github.com/mpivet/mpivet/runtime/mpi"
)

type Sink struct {
	world  *mpi.Comm
	server int
	file   *os.File
}

func Open(world *mpi.Comm, path string) (*Sink, error) {
	s := &Sink{world: world, server: world.Size() - 1}
	var err error
	if world.Rank() == s.server {
		s.file, err = os.Create(path)
	}
	if err := world.Agree(err); err != nil {
		return nil, err
	}
	return s, nil
}

func (s *Sink) IsServer() bool { return s.server > 0 && s.world.Rank() == s.server }

func (s *Sink) Serve() error {
	for range s.server {
		var line string
		if _, err := s.world.Recv(&line, mpi.AnySource, 1); err != nil {
			return err
		}
		fmt.Fprintln(s.file, line)
	}
	return s.world.Agree(s.file.Close())
}

func (s *Sink) Finish(line string) error {
	if s.file != nil {
		fmt.Fprintln(s.file, line)
		return s.file.Close()
	}
	if err := s.world.Send(line, s.server, 1); err != nil {
		return err
	}
	return s.world.Agree(nil)
}
