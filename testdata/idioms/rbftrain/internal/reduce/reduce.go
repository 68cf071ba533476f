// Package reduce has three ways to sum gradients.
package reduce

import (
	"errors"
	"fmt"

	"github.com/mpivet/mpivet/runtime/mpi"

	"rbftrain/internal/coll"
)

// A Reducer sums slices in place. A slice belongs to it from Add until Flush.
type Reducer interface {
	Add(grad []float32) error
	Flush() error
	Close() error
}

var makers = map[string]func(*mpi.Comm) (Reducer, error){
	"overlap": func(c *mpi.Comm) (Reducer, error) { return &overlap{comm: c}, nil },
	"ring":    newRing,
	"hosts":   newHosts,
}

// New is collective.
func New(name string, c *mpi.Comm) (Reducer, error) {
	mk, ok := makers[name]
	if !ok {
		return nil, fmt.Errorf("unknown reducer %q", name)
	}
	return mk(c)
}

// overlap sums one layer while the next is computed.
type overlap struct {
	comm    *mpi.Comm
	pending []*mpi.Request
}

func (o *overlap) Add(grad []float32) error {
	o.pending = append(o.pending, o.comm.Iallreduce(mpi.InPlace, grad, mpi.Sum))
	return nil
}

func (o *overlap) Flush() error {
	reqs := o.pending
	o.pending = nil
	return mpi.WaitAll(reqs...)
}

func (o *overlap) Close() error { return o.Flush() }

const (
	tagScatter = iota + 1
	tagGather
)

// ring passes chunks round twice: once to sum them, and once to share the sums.
type ring struct {
	comm  *mpi.Comm
	inbox []float32
}

func newRing(c *mpi.Comm) (Reducer, error) {
	own, err := c.Dup()
	if err != nil {
		return nil, err
	}
	return &ring{comm: own}, nil
}

func (r *ring) Add(grad []float32) error {
	me, n := r.comm.Rank(), r.comm.Size()
	left, right := (me+n-1)%n, (me+1)%n
	chunk := func(i int) []float32 {
		lo, hi := coll.Span(len(grad), n, (i+n)%n)
		return grad[lo:hi]
	}
	for step := range n - 1 {
		if _, err := r.comm.Sendrecv(chunk(me-step), right, tagScatter, &r.inbox, left, tagScatter); err != nil {
			return err
		}
		into := chunk(me - step - 1)
		for i, v := range r.inbox {
			into[i] += v
		}
	}
	for step := range n - 1 {
		sent := r.comm.Isend(chunk(me+1-step), right, tagGather)
		_, recvErr := r.comm.Recv(chunk(me-step), left, tagGather)
		_, sendErr := sent.Wait()
		if err := errors.Join(recvErr, sendErr); err != nil {
			return err
		}
	}
	return nil
}

func (r *ring) Flush() error { return nil }
func (r *ring) Close() error { return r.comm.Free() }

// hosts sums within each host first, so that only one rank of each uses the network.
type hosts struct{ local, leaders *mpi.Comm }

func newHosts(c *mpi.Comm) (Reducer, error) {
	local, err := c.SplitHost()
	if err != nil {
		return nil, err
	}
	color := 0
	if local.Rank() != 0 {
		color = mpi.Undefined
	}
	leaders, err := c.Split(color, c.Rank())
	if err != nil {
		local.Free()
		return nil, err
	}
	return &hosts{local, leaders}, nil
}

func (h *hosts) Add(grad []float32) error {
	if h.leaders != nil {
		if err := h.local.Reduce(grad, grad, mpi.Sum, 0); err != nil {
			return err
		}
		if err := coll.Sum(h.leaders, grad); err != nil {
			return err
		}
	} else if err := h.local.Reduce(grad, nil, mpi.Sum, 0); err != nil {
		return err
	}
	return h.local.Bcast(grad, 0)
}

func (h *hosts) Flush() error { return nil }
func (h *hosts) Close() error { return errors.Join(h.leaders.Free(), h.local.Free()) }
