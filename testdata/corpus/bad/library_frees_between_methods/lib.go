// One method posts, another frees, a third waits, in a library.
package lib

import (
	"github.com/mpivet/mpivet/runtime/mpi"
)

type Face struct {
	c    *mpi.Comm
	buf  []float64
	peer int
	reqs []*mpi.Request
}

func (f *Face) post()       { f.reqs = append(f.reqs, f.c.Isend(f.buf, f.peer, 0)) } // BUG: inflight
func (f *Face) release()    { mpi.Free(f.buf) }                                      // BUG: inflight
func (f *Face) wait() error { return mpi.WaitAll(f.reqs...) }

// Update sends all faces.
func Update(faces []*Face) error {
	for _, f := range faces { // BUG: inflight
		f.post() // BUG: inflight
	}
	for _, f := range faces { // BUG: inflight
		f.release() // BUG: inflight
	}
	for _, f := range faces {
		if err := f.wait(); err != nil {
			return err
		}
	}
	return nil
}
