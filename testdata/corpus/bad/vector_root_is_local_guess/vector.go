// Package vector broadcasts from a root that only the owner knows.
package vector

import (
	"fmt"
	"math"

	"github.com/mpivet/mpivet/runtime/mpi"
)

// A Vector is spread over the ranks of a communicator.
type Vector struct {
	comm           *mpi.Comm
	Local          []float64
	offset, length int
}

// New is collective.
func New(c *mpi.Comm, local []float64) (*Vector, error) {
	v := &Vector{comm: c, Local: local}
	if err := c.Exscan(len(local), &v.offset, mpi.Sum); err != nil {
		return nil, err
	}
	return v, c.Allreduce(len(local), &v.length, mpi.Sum)
}

// Dot is collective.
func (v *Vector) Dot(w *Vector) (float64, error) {
	if v.length == 0 {
		return 0, nil
	}
	sum := 0.0
	for i, x := range v.Local {
		sum += x * w.Local[i]
	}
	return mpi.AllreduceValue(v.comm, sum, mpi.Sum)
}

// Normalize is collective.
func (v *Vector) Normalize() error {
	square, err := v.Dot(v)
	if err != nil || square == 0 {
		return err
	}
	for i := range v.Local {
		v.Local[i] /= math.Sqrt(square)
	}
	return nil
}

// At is collective, and gives every rank element i.
func (v *Vector) At(i int) (float64, error) {
	owner, x := -1, 0.0
	if i >= v.offset && i < v.offset+len(v.Local) {
		owner, x = v.comm.Rank(), v.Local[i-v.offset]
	}
	root, err := mpi.AllreduceValue(v.comm, owner, mpi.Max)
	if err != nil {
		return 0, err
	}
	if root < 0 {
		return 0, fmt.Errorf("index %d is out of range", i)
	}
	return mpi.BcastValue(v.comm, x, max(owner, 0)) // BUG: collective
}
