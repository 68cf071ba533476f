// Package la has distributed vectors and operators.
package la

import (
	"errors"
	"fmt"
	"math"

	"github.com/mpivet/mpivet/runtime/mpi"
)

// A Layout divides N entries among the ranks.
type Layout struct {
	Comm      *mpi.Comm
	N, Lo, Hi int
}

// NewLayout gives each rank a contiguous share.
func NewLayout(c *mpi.Comm, n int) (*Layout, error) {
	if n < c.Size() {
		return nil, fmt.Errorf("%d entries are too few for %d ranks", n, c.Size())
	}
	local := n / c.Size()
	if c.Rank() < n%c.Size() {
		local++
	}
	l := &Layout{Comm: c, N: n}
	if err := c.Exscan(local, &l.Lo, mpi.Sum); err != nil {
		return nil, err
	}
	l.Hi = l.Lo + local
	return l, nil
}

// A Vector holds one rank's entries.
type Vector struct {
	*Layout
	Local []float64
}

// NewVector returns a zero vector.
func (l *Layout) NewVector() *Vector { return &Vector{l, make([]float64, l.Hi-l.Lo)} }

// Axpy adds a times w to v.
func (v *Vector) Axpy(a float64, w *Vector) {
	for i := range v.Local {
		v.Local[i] += a * w.Local[i]
	}
}

// Dot is collective.
func (v *Vector) Dot(w *Vector) (float64, error) {
	if len(v.Local) != len(w.Local) {
		return 0, errors.New("layouts differ")
	}
	var sum float64
	for i, x := range v.Local {
		sum += x * w.Local[i]
	}
	err := v.Comm.Allreduce(&sum, &sum, mpi.Sum)
	return sum, err
}

// Norm is collective.
func (v *Vector) Norm() (float64, error) {
	dot, err := v.Dot(v)
	return math.Sqrt(dot), err
}

// An Operator is a linear map.
type Operator interface{ Apply(dst, src *Vector) error }

type laplacian struct {
	comm   *mpi.Comm
	peers  [2]int
	ghosts [2]float64
	reqs   []*mpi.Request
}

// NewLaplacian returns the second difference with zero boundaries.
func NewLaplacian(l *Layout) Operator {
	a := &laplacian{comm: l.Comm, peers: [2]int{mpi.ProcNull, mpi.ProcNull}}
	if l.Lo > 0 {
		a.peers[0] = l.Comm.Rank() - 1
	}
	if l.Hi < l.N {
		a.peers[1] = l.Comm.Rank() + 1
	}
	return a
}

func (a *laplacian) Apply(dst, src *Vector) error {
	n := len(src.Local)
	a.reqs = a.reqs[:0]
	for side, edge := range []int{0, n - 1} {
		a.reqs = append(a.reqs,
			a.comm.Irecv(&a.ghosts[side], a.peers[side], 1-side),
			a.comm.Isend(&src.Local[edge], a.peers[side], side))
	}
	for i, x := range src.Local {
		dst.Local[i] = 2 * x
		if i > 0 {
			dst.Local[i] -= src.Local[i-1]
		}
		if i < n-1 {
			dst.Local[i] -= src.Local[i+1]
		}
	}
	if err := mpi.WaitAll(a.reqs...); err != nil {
		return fmt.Errorf("exchanging ghosts: %w", err)
	}
	dst.Local[0] -= a.ghosts[0]
	dst.Local[n-1] -= a.ghosts[1]
	return nil
}
