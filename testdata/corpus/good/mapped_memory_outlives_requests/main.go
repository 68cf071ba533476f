// A segment from mpi.Alloc is posted by one method, awaited by another and released by a third.
package main

import "github.com/mpivet/mpivet/runtime/mpi"

type segment struct {
	words []uint64
	reqs  []*mpi.Request
}

func (s *segment) post(c *mpi.Comm) {
	s.reqs = append(s.reqs, c.Ibcast(s.words[:4], 0), c.Iallreduce(s.words[4:], s.words[4:], mpi.BitXor))
}

func (s *segment) await() error { return mpi.WaitAll(s.reqs...) }

func (s *segment) release() {
	mpi.Free(s.words)
}

func main() {
	mpi.Main(func(c *mpi.Comm) error {
		s := &segment{words: mpi.Alloc[uint64](8)}
		defer s.release()
		s.post(c)
		return s.await()
	})
}
