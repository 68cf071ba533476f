// Package session hides Init and Finalize behind Open and Close.
package session

import (
	"errors"
	"sync"

	"github.com/mpivet/mpivet/runtime/mpi"
)

// A Session is a job with a private communicator and some scratch memory.
type Session struct {
	env     *mpi.Env
	comm    *mpi.Comm
	scratch []float64
	once    sync.Once
}

func Open() (s *Session, err error) {
	env, err := mpi.Init()
	if err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			env.Finalize()
		}
	}()
	comm, err := env.World().Dup()
	if err != nil {
		return nil, err
	}
	return &Session{env: env, comm: comm}, nil
}

// Sum adds v up over all ranks.
func (s *Session) Sum(v []float64) error {
	if len(v) > len(s.scratch) {
		if s.scratch != nil {
			mpi.Free(s.scratch)
		}
		s.scratch = mpi.Alloc[float64](len(v))
	}
	if err := s.comm.Allreduce(v, s.scratch[:len(v)], mpi.Sum); err != nil {
		return err
	}
	copy(v, s.scratch)
	return nil
}

func (s *Session) Close() (err error) {
	s.once.Do(func() {
		if s.scratch != nil {
			mpi.Free(s.scratch)
		}
		err = errors.Join(s.comm.Barrier(), s.comm.Free(), s.env.Finalize())
	})
	return err
}

// With runs f in a session.
func With(f func(*Session) error) error {
	s, err := Open()
	if err != nil {
		return err
	}
	defer s.Close()
	if err := f(s); err != nil {
		return err
	}
	return s.Close()
}
