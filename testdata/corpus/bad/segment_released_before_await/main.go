// The segment is released first, and awaited by a deferred call.
package main

import "github.com/mpivet/mpivet/runtime/mpi"

type segment struct {
	words []uint64
	reqs  []*mpi.Request
}

func (s *segment) post(c *mpi.Comm) {
	s.reqs = append(s.reqs, c.Ibcast(s.words[:4], 0), c.Iallreduce(s.words[4:], s.words[4:], mpi.BitXor)) // BUG: inflight
}

func (s *segment) await() error { return mpi.WaitAll(s.reqs...) }

func (s *segment) release() {
	mpi.Free(s.words) // BUG: inflight
}

func main() {
	mpi.Main(func(c *mpi.Comm) error {
		s := &segment{words: mpi.Alloc[uint64](8)}
		defer s.await() // BUG: inflight
		s.post(c)       // BUG: inflight
		s.release()     // BUG: inflight
		return nil      // BUG: inflight
	})
}
