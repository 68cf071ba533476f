// Package ghost empties the list before it waits.
package ghost

import (
	"errors"

	"github.com/mpivet/mpivet/runtime/mpi"
)

// A Neighbour has cells to send and room for those that arrive.
type Neighbour struct {
	Rank    int
	Out, In []float64
}

// An Exchange may be started again once it has finished.
type Exchange struct {
	comm       *mpi.Comm
	neighbours []Neighbour
	reqs       []*mpi.Request
}

// New is collective.
func New(parent *mpi.Comm, neighbours []Neighbour) (*Exchange, error) {
	comm, err := parent.Dup()
	if err != nil {
		return nil, err
	}
	return &Exchange{comm: comm, neighbours: neighbours}, nil
}

func (e *Exchange) Start() {
	for _, n := range e.neighbours {
		e.reqs = append(e.reqs, e.comm.Irecv(n.In, n.Rank, 0), e.comm.Isend(n.Out, n.Rank, 0)) // BUG: request
	}
}

func (e *Exchange) Finish() error {
	e.reqs = e.reqs[:0] // BUG: request
	return mpi.WaitAll(e.reqs...)
}

// Run calls interior while the cells travel, and then adds what arrived to sum.
func (e *Exchange) Run(interior func(), sum []float64) error {
	e.Start() // BUG: request
	interior()
	if err := e.Finish(); err != nil {
		return err
	}
	for _, n := range e.neighbours {
		for i, x := range n.In { // BUG: inflight
			sum[i] += x
		}
	}
	return nil
}

// Close finishes what is pending. It may be called twice.
func (e *Exchange) Close() error {
	if e.comm == nil {
		return nil
	}
	err := errors.Join(e.Finish(), e.comm.Free())
	e.comm = nil
	return err
}
