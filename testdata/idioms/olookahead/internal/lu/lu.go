// Package lu is Gaussian elimination that broadcasts the next column early.
package lu

import (
	"errors"
	"math"

	"github.com/mpivet/mpivet/runtime/mpi"
)

var ErrSingular = errors.New("singular matrix")

type Matrix struct {
	comm *mpi.Comm
	n    int
	cols map[int][]float64
}

func New(c *mpi.Comm, n int, f func(i, j int) float64) *Matrix {
	m := &Matrix{c, n, map[int][]float64{}}
	for j := c.Rank(); j < n; j += c.Size() {
		for i := range n {
			m.cols[j] = append(m.cols[j], f(i, j))
		}
	}
	return m
}

type panel struct {
	data []float64
	req  *mpi.Request
}

func (m *Matrix) start(k int) panel {
	if col, mine := m.cols[k]; mine {
		return panel{col[k:], m.comm.Ibcast(col[k:], m.comm.Rank())}
	}
	data := make([]float64, m.n-k)
	return panel{data, m.comm.Ibcast(data, k%m.comm.Size())}
}

func eliminate(col, by []float64, pivot int) {
	col[0], col[pivot] = col[pivot], col[0]
	for i := 1; i < len(col); i++ {
		col[i] -= by[i] / by[0] * col[0]
	}
}

// Determinant destroys m. Every rank picks the pivots for itself.
func (m *Matrix) Determinant() (float64, error) {
	det := 1.0
	ahead := m.start(0)
	for k := 0; ; k++ {
		if _, err := ahead.req.Wait(); err != nil {
			return 0, err
		}
		by, pivot := ahead.data, 0
		for i, v := range by {
			if math.Abs(v) > math.Abs(by[pivot]) {
				pivot = i
			}
		}
		if by[pivot] == 0 {
			return 0, ErrSingular
		}
		if pivot != 0 {
			by[0], by[pivot], det = by[pivot], by[0], -det
		}
		det *= by[0]
		if len(by) == 1 {
			return det, nil
		}
		if col := m.cols[k+1]; col != nil {
			eliminate(col[k:], by, pivot)
		}
		ahead = m.start(k + 1)
		for j, col := range m.cols {
			if j > k+1 {
				eliminate(col[k:], by, pivot)
			}
		}
	}
}
