// Package matrix holds the benchmark matrix in two-dimensional blocks.
package matrix

import (
	"cmp"
	"fmt"
	"slices"

	"nascg/procgrid"
	"nascg/randlc"
)

type entry struct {
	I, J int32
	V    float64
}

// Matrix is one rank's block in compressed rows. Vectors are laid out like
// its columns, and are repeated down each process column.
type Matrix struct {
	Grid       *procgrid.Grid
	N          int
	Rows, Cols procgrid.Span
	Butterfly  bool

	rowstr []int
	colidx []int32
	a      []float64
	w, tmp []float64
}

// Make generates a weighted random graph Laplacian plus a positive diagonal.
// Each rank draws a share of the edges and posts them to their owners.
func Make(g *procgrid.Grid, n, nonzer int) (*Matrix, error) {
	if n < max(g.NRows, g.NCols) {
		return nil, fmt.Errorf("order %d is too small for a %dx%d grid", n, g.NRows, g.NCols)
	}
	np := g.All.Size()
	bins := make([][]entry, np)
	put := func(i, j int, v float64) {
		r := g.RankAt(procgrid.Owner(n, g.NRows, i), procgrid.Owner(n, g.NCols, j))
		bins[r] = append(bins[r], entry{int32(i), int32(j), v})
	}
	share := procgrid.Part(n, np, g.All.Rank())
	rng := randlc.At(share.Lo * (2*nonzer + 1))
	for i := share.Lo; i < share.Hi; i++ {
		put(i, i, 1+4*rng.Next())
		for range nonzer {
			j := int(rng.Next() * float64(n))
			v := 0.2 * rng.Next()
			put(i, i, v)
			put(j, j, v)
			put(i, j, -v)
			put(j, i, -v)
		}
	}

	nsend, nrecv := make([]int, np), make([]int, np)
	for r, b := range bins {
		nsend[r] = len(b)
	}
	if err := g.All.Alltoall(nsend, nrecv); err != nil {
		return nil, err
	}
	total := 0
	for _, c := range nrecv {
		total += c
	}
	mine := make([]entry, total)
	if err := g.All.Alltoallv(slices.Concat(bins...), nsend, mine, nrecv); err != nil {
		return nil, err
	}

	m := &Matrix{
		Grid: g,
		N:    n,
		Rows: procgrid.Part(n, g.NRows, g.MyRow),
		Cols: procgrid.Part(n, g.NCols, g.MyCol),
	}
	m.compress(mine)
	m.w = make([]float64, m.Rows.Len())
	m.tmp = make([]float64, m.Rows.Len())
	return m, nil
}

// compress sorts the entries and adds up duplicates.
func (m *Matrix) compress(es []entry) {
	slices.SortStableFunc(es, func(a, b entry) int {
		return cmp.Or(cmp.Compare(a.I, b.I), cmp.Compare(a.J, b.J))
	})
	m.rowstr = make([]int, m.Rows.Len()+1)
	for k, e := range es {
		if k > 0 && e.I == es[k-1].I && e.J == es[k-1].J {
			m.a[len(m.a)-1] += e.V
			continue
		}
		m.a = append(m.a, e.V)
		m.colidx = append(m.colidx, e.J-int32(m.Cols.Lo))
		m.rowstr[int(e.I)-m.Rows.Lo+1]++
	}
	for i := range m.Rows.Len() {
		m.rowstr[i+1] += m.rowstr[i]
	}
}

// LocalNonzeros counts the entries of this block.
func (m *Matrix) LocalNonzeros() int { return len(m.a) }
