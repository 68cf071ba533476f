package matrix

import (
	"github.com/mpivet/mpivet/runtime/mpi"

	"nascg/procgrid"
)

const tagTranspose = 1

// NewVector returns this rank's part of a zero vector.
func (m *Matrix) NewVector() []float64 { return make([]float64, m.Cols.Len()) }

// Apply sets q = A p.
func (m *Matrix) Apply(q, p []float64) error {
	for i := range m.w {
		sum := 0.0
		for k := m.rowstr[i]; k < m.rowstr[i+1]; k++ {
			sum += m.a[k] * p[m.colidx[k]]
		}
		m.w[i] = sum
	}
	if err := m.rowSum(m.w); err != nil {
		return err
	}
	return m.transpose(q)
}

func (m *Matrix) rowSum(w []float64) error {
	if m.Butterfly {
		return procgrid.ButterflySum(m.Grid.Row, w, m.tmp)
	}
	return m.Grid.Row.Allreduce(w, w, mpi.Sum)
}

// transpose takes w from the layout of the rows to that of the columns.
func (m *Matrix) transpose(q []float64) error {
	g := m.Grid
	if g.NRows == g.NCols {
		if g.MyRow == g.MyCol {
			copy(q, m.w)
			return nil
		}
		mirror := g.RankAt(g.MyCol, g.MyRow)
		_, err := g.All.Sendrecv(m.w, mirror, tagTranspose, q, mirror, tagTranspose)
		return err
	}
	counts := make([]int, g.NRows)
	for r := range counts {
		counts[r] = procgrid.Part(m.N, g.NRows, r).Meet(m.Cols).Len()
	}
	var piece []float64
	if s := m.Rows.Meet(m.Cols); s.Len() > 0 {
		piece = m.w[s.Lo-m.Rows.Lo : s.Hi-m.Rows.Lo]
	}
	return g.Col.Allgatherv(piece, q, counts)
}

// Dot is the inner product. One process row holds each element once.
func (m *Matrix) Dot(x, y []float64) (float64, error) {
	sum := 0.0
	for i := range x {
		sum += x[i] * y[i]
	}
	return mpi.AllreduceValue(m.Grid.Row, sum, mpi.Sum)
}

// Collect returns the whole vector on rank 0, and nil elsewhere.
func (m *Matrix) Collect(x []float64) ([]float64, error) {
	g := m.Grid
	if g.MyRow != 0 {
		return nil, nil
	}
	var whole []float64
	var counts []int
	if g.MyCol == 0 {
		whole = make([]float64, m.N)
		for c := range g.NCols {
			counts = append(counts, procgrid.Part(m.N, g.NCols, c).Len())
		}
	}
	err := g.Row.Gatherv(x, whole, counts, 0)
	return whole, err
}
