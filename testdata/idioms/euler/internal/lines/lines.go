// Package lines solves tridiagonal systems along grid lines that cross ranks,
// by a pipelined Thomas algorithm.
package lines

import (
	"github.com/mpivet/mpivet/runtime/mpi"

	"euler/internal/gas"
)

const (
	tagForward = 300 + iota
	tagBack
)

// System is this rank's NJ rows of NI lines, stored row by row.
type System struct {
	NI, NJ             int
	Lower, Diag, Upper []float64
	X                  []gas.State // the right-hand side, then the solution
}

// NewSystem allocates one.
func NewSystem(ni, nj int) *System {
	n := ni * nj
	return &System{NI: ni, NJ: nj, X: make([]gas.State, n),
		Lower: make([]float64, n), Diag: make([]float64, n), Upper: make([]float64, n)}
}

// carry is a line's last eliminated row.
type carry struct {
	Upper float64
	X     gas.State
}

// Pipe links a rank to those that continue its lines.
type Pipe struct {
	Comm         *mpi.Comm
	Below, Above int
	Chunk        int // lines in a message
}

func (s *System) eliminate(i int, c carry) carry {
	for k := i; k < len(s.X); k += s.NI {
		inv := 1 / (s.Diag[k] - s.Lower[k]*c.Upper)
		c = carry{s.Upper[k] * inv, gas.State{}.Plus(inv, s.X[k].Plus(-s.Lower[k], c.X))}
		s.Upper[k], s.X[k] = c.Upper, c.X
	}
	return c
}

func (s *System) substitute(i int, next gas.State) {
	for k := (s.NJ-1)*s.NI + i; k >= 0; k -= s.NI {
		next = s.X[k].Plus(-s.Upper[k], next)
		s.X[k] = next
	}
}

func (p Pipe) forward(s *System) error {
	edge := make([]carry, s.NI)
	var sends []*mpi.Request
	for lo := 0; lo < s.NI; lo += p.Chunk {
		part := edge[lo:min(lo+p.Chunk, s.NI)]
		if _, err := p.Comm.Recv(part, p.Below, tagForward); err != nil {
			return err
		}
		for n := range part {
			part[n] = s.eliminate(lo+n, part[n])
		}
		sends = append(sends, p.Comm.Isend(part, p.Above, tagForward))
	}
	return mpi.WaitAll(sends...)
}

func (p Pipe) backward(s *System) error {
	next := make([]gas.State, p.Chunk)
	for lo := 0; lo < s.NI; lo += p.Chunk {
		hi := min(lo+p.Chunk, s.NI)
		if _, err := p.Comm.Recv(next[:hi-lo], p.Above, tagBack); err != nil {
			return err
		}
		for i := lo; i < hi; i++ {
			s.substitute(i, next[i-lo])
		}
		if err := p.Comm.Send(s.X[lo:hi], p.Below, tagBack); err != nil {
			return err
		}
	}
	return nil
}

// Solve is called by all ranks along the lines. It overwrites Upper and X.
func (p Pipe) Solve(s *System) error {
	if err := p.forward(s); err != nil {
		return err
	}
	return p.backward(s)
}
