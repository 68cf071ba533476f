// Package procgrid arranges ranks in rows and columns.
package procgrid

import (
	"errors"
	"fmt"

	"github.com/mpivet/mpivet/runtime/mpi"
)

// Span is the index range [Lo, Hi).
type Span struct{ Lo, Hi int }

func (s Span) Len() int { return s.Hi - s.Lo }

// Meet is the intersection of two spans, possibly empty.
func (s Span) Meet(t Span) Span {
	lo := max(s.Lo, t.Lo)
	return Span{lo, max(lo, min(s.Hi, t.Hi))}
}

// Part is the i-th of p nearly equal parts of [0, n).
func Part(n, p, i int) Span { return Span{i * n / p, (i + 1) * n / p} }

// Owner is the part that holds index k.
func Owner(n, p, k int) int { return ((k+1)*p - 1) / n }

// Grid is a row-major process grid.
type Grid struct {
	All          *mpi.Comm
	Row          *mpi.Comm // my process row, ranked by column
	Col          *mpi.Comm // my process column, ranked by row
	NRows, NCols int
	MyRow, MyCol int
}

// New builds a grid of the given number of rows, or the squarest one for 0.
func New(comm *mpi.Comm, rows int) (*Grid, error) {
	np := comm.Size()
	if rows == 0 {
		for r := 1; r*r <= np; r++ {
			if np%r == 0 {
				rows = r
			}
		}
	}
	if rows < 1 || np%rows != 0 {
		return nil, fmt.Errorf("%d ranks do not make %d rows", np, rows)
	}
	g := &Grid{All: comm, NRows: rows, NCols: np / rows}
	g.MyRow, g.MyCol = comm.Rank()/g.NCols, comm.Rank()%g.NCols
	var err error
	if g.Row, err = comm.Split(g.MyRow, g.MyCol); err != nil {
		return nil, err
	}
	if g.Col, err = comm.Split(g.MyCol, g.MyRow); err != nil {
		return nil, err
	}
	return g, nil
}

// RankAt is the rank in All at a grid position.
func (g *Grid) RankAt(row, col int) int { return row*g.NCols + col }

// Close frees the row and column communicators.
func (g *Grid) Close() error { return errors.Join(g.Row.Free(), g.Col.Free()) }
