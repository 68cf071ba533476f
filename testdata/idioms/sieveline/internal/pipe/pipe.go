// Package pipe streams batches from the first rank to the last.
package pipe

import (
	"slices"

	"github.com/mpivet/mpivet/runtime/mpi"
)

const (
	tagBatch = 1
	window   = 3 // sends that may be under way
)

// A Stage filters the stream. An empty batch ends it, so batches that lose
// all their items are not passed on.
type Stage struct {
	Source func() []int // called on the first rank
	Keep   func(int) bool
	Sink   func([]int) // called on the last rank
}

type outlet struct {
	comm *mpi.Comm
	bufs [window][]int
	reqs [window]*mpi.Request
	sent int
}

// put sends a copy of batch, once the oldest slot is free.
func (o *outlet) put(batch []int) error {
	slot := o.sent % window
	o.sent++
	if _, err := o.reqs[slot].Wait(); err != nil {
		return err
	}
	o.bufs[slot] = append(o.bufs[slot][:0], batch...)
	o.reqs[slot] = o.comm.Isend(o.bufs[slot], o.comm.Rank()+1, tagBatch)
	return nil
}

func (s Stage) get(c *mpi.Comm) ([]int, error) {
	if c.Rank() == 0 {
		return s.Source(), nil
	}
	st, err := c.Probe(c.Rank()-1, tagBatch)
	if err != nil {
		return nil, err
	}
	batch := make([]int, st.Count)
	_, err = c.Recv(batch, st.Source, st.Tag)
	return batch, err
}

// Run works until the stream ends.
func (s Stage) Run(c *mpi.Comm) error {
	last := c.Rank() == c.Size()-1
	out := outlet{comm: c}
	for {
		batch, err := s.get(c)
		if err != nil {
			return err
		}
		if len(batch) == 0 {
			break
		}
		batch = slices.DeleteFunc(batch, func(n int) bool { return !s.Keep(n) })
		if last {
			s.Sink(batch)
		} else if len(batch) > 0 {
			if err := out.put(batch); err != nil {
				return err
			}
		}
	}
	if !last {
		if err := out.put(nil); err != nil {
			return err
		}
	}
	return mpi.WaitAll(out.reqs[:]...)
}
