//corpus:unseen

// Unfinished sends are dropped from the list.
package main

import (
	"errors"
	"runtime"
	"slices"
	"sync"

	"github.com/mpivet/mpivet/runtime/mpi"
)

type pending struct {
	req *mpi.Request
	buf *[]float64
}

type sender struct {
	comm   *mpi.Comm
	pool   sync.Pool
	active []pending
}

func (s *sender) send(values []float64, to int) {
	buf := s.pool.Get().(*[]float64)
	*buf = append((*buf)[:0], values...)
	s.active = append(s.active, pending{s.comm.Isend(*buf, to, 3), buf}) // BUG: request
}

func (s *sender) reap() (err error) {
	s.active = slices.DeleteFunc(s.active, func(p pending) bool { // BUG: request
		_, done, failure := p.req.Test()
		err = errors.Join(err, failure)
		if done {
			s.pool.Put(p.buf)
		}
		return true // BUG: request
	})
	return err
}

func (s *sender) flush() error {
	for len(s.active) > 0 {
		if err := s.reap(); err != nil { // BUG: request
			return err
		}
		runtime.Gosched()
	}
	return nil
}

func main() {
	mpi.Main(func(c *mpi.Comm) error {
		s := &sender{comm: c, pool: sync.Pool{New: func() any { return new([]float64) }}}
		n := c.Size()
		for step := range 8 {
			s.send([]float64{float64(step)}, (c.Rank()+1)%n) // BUG: request
			var got []float64
			if _, err := c.Recv(&got, (c.Rank()+n-1)%n, 3); err != nil {
				return err
			}
			if err := s.reap(); err != nil { // BUG: request
				return err
			}
		}
		return s.flush()
	})
}
