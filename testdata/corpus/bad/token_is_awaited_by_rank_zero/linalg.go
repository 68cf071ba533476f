// Package linalg has rank 0 wait for the token too.
package linalg

import (
	"errors"
	"fmt"
	"io"
	"math"

	"github.com/mpivet/mpivet/runtime/mpi"
)

var ErrShape = errors.New("shapes differ")

// A Matrix has some of the rows of a matrix with Cols columns.
type Matrix struct {
	Comm *mpi.Comm
	Cols int
	Rows [][]float64
}

// MulVec multiplies by a vector of which x is this rank's part. It is collective.
func (m *Matrix) MulVec(x []float64) ([]float64, error) {
	if m == nil || m.Comm == nil {
		panic("no matrix")
	}
	var whole []float64
	if err := m.Comm.Allgatherv(x, &whole, nil); err != nil {
		return nil, err
	}
	if len(whole) != m.Cols {
		return nil, ErrShape
	}
	y := make([]float64, len(m.Rows))
	for i, row := range m.Rows {
		if len(row) != m.Cols {
			return nil, fmt.Errorf("row %d of rank %d: %w", i, m.Comm.Rank(), ErrShape)
		}
		for j, a := range row {
			y[i] += a * whole[j]
		}
	}
	return y, nil
}

// Power runs the power method. It is collective.
func (m *Matrix) Power(x []float64, steps int, tolerance float64, trace func(int, float64)) (value float64, err error) {
	for step := range steps {
		if x, err = m.MulVec(x); err != nil {
			return 0, err
		}
		top := 0.0
		for _, v := range x {
			top = max(top, math.Abs(v))
		}
		previous := value
		if value, err = mpi.AllreduceValue(m.Comm, top, mpi.Max); err != nil {
			return 0, err
		}
		if trace != nil && m.Comm.Rank() == 0 {
			trace(step, value)
		}
		if math.Abs(value-previous) <= tolerance {
			break
		}
		for i := range x {
			x[i] /= value
		}
	}
	return value, nil
}

// Print writes the rows in order, passing a token along the ranks.
func (m *Matrix) Print(w io.Writer) error {
	rank := m.Comm.Rank()
	if m.Comm.Size() > 1 { // BUG: deadlock
		if _, err := m.Comm.Recv(new(bool), (rank+m.Comm.Size()-1)%m.Comm.Size(), 0); err != nil { // BUG: deadlock
			return err
		}
	}
	_, err := fmt.Fprintln(w, m.Rows)
	if rank < m.Comm.Size()-1 {
		err = errors.Join(err, m.Comm.Send(true, rank+1, 0)) // BUG: deadlock
	}
	return err
}
