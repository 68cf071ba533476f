// Package async signals without waiting.
package async

import (
	"slices"

	"github.com/mpivet/mpivet/runtime/mpi"
)

// A Batch collects requests until Wait.
type Batch []*mpi.Request

func (b *Batch) Send(c *mpi.Comm, v []float64, to int) { *b = append(*b, c.Isend(v, to, 0)) }

func (b *Batch) Wait() error {
	defer func() { *b = nil }()
	return mpi.WaitAll(*b...)
}

// Into stores a request in the caller's table.
func Into(c *mpi.Comm, table map[string]*mpi.Request, name string) {
	table[name] = c.IbarrierTag(name)
}

// Track gives the request to a callback.
func Track(c *mpi.Comm, buf []int32, keep func(*mpi.Request)) { keep(c.Ibcast(buf, 0)) }

// Queue gives the request to whoever reads the channel.
func Queue(c *mpi.Comm, out chan<- *mpi.Request) { out <- c.Ibarrier() }

// Notify closes the channel when buf has arrived.
func Notify(c *mpi.Comm, buf []byte, from int) <-chan error {
	req, done := c.Irecv(buf, from, 0), make(chan error, 1) // BUG: request
	go func() {
		_, _, err := req.Test() // BUG: request
		done <- err             // BUG: request
	}()
	return done
}

// Sum returns a function that gives the result.
func Sum(c *mpi.Comm, v float64) func() (float64, error) {
	req := c.Iallreduce(&v, &v, mpi.Sum)
	return func() (float64, error) {
		_, err := req.Wait()
		return v, err
	}
}

// A Stream keeps one receive open between calls.
type Stream struct {
	Comm *mpi.Comm
	buf  [16]float64
	open *mpi.Request
}

// Poll returns a message if one has come.
func (s *Stream) Poll() ([]float64, error) {
	if s.open == nil {
		s.open = s.Comm.Irecv(&s.buf, mpi.AnySource, 5)
	}
	status, done, err := s.open.Test()
	if !done || err != nil {
		return nil, err
	}
	s.open = nil
	return slices.Clone(s.buf[:status.Count]), nil
}

var outstanding []*mpi.Request

// Fire sends without waiting; Flush completes all such sends.
func Fire(c *mpi.Comm, v int, to int) { outstanding = append(outstanding, c.Isend(v, to, 6)) }

func Flush() error { return mpi.WaitAll(outstanding...) }
