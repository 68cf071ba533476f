// A matrix product on a square grid of ranks. Ranks that don't fit into the square stay out.
package main

import (
	"fmt"
	"math"

	"github.com/mpivet/mpivet/runtime/mpi"
)

const block = 4

type matrix [block][block]float64

func (m *matrix) addProduct(a, b *matrix) {
	for i := range block {
		for j := range block {
			for k := range block {
				m[i][j] += a[i][k] * b[k][j]
			}
		}
	}
}

func filled(x float64) (m matrix) {
	for i := range m {
		for j := range m[i] {
			m[i][j] = x
		}
	}
	return m
}

type grid struct {
	side, row, col  int
	all, rows, cols *mpi.Comm
}

func newGrid(world *mpi.Comm) (*grid, error) {
	g := &grid{side: int(math.Sqrt(float64(world.Size())))}
	color := 0
	if world.Rank() >= g.side*g.side {
		color = mpi.Undefined
	}
	var err error
	if g.all, err = world.Split(color, world.Rank()); err != nil || g.all == nil {
		return nil, err
	}
	g.row, g.col = g.all.Rank()/g.side, g.all.Rank()%g.side
	if g.rows, err = g.all.Split(g.row, g.col); err != nil {
		return nil, err
	}
	if g.cols, err = g.all.Split(g.col, g.row); err != nil {
		return nil, err
	}
	return g, nil
}

func (g *grid) close() {
	for _, c := range []*mpi.Comm{g.rows, g.cols, g.all} {
		c.Free()
	}
}

// multiply broadcasts the next panels while it multiplies the current ones.
func (g *grid) multiply(a, b *matrix) (c matrix, err error) {
	var panelA, panelB [2]matrix
	var reqs [2][]*mpi.Request
	start := func(k int) {
		if g.col == k {
			panelA[k%2] = *a
		}
		if g.row == k {
			panelB[k%2] = *b
		}
		reqs[k%2] = []*mpi.Request{g.rows.Ibcast(&panelA[k%2], k), g.cols.Ibcast(&panelB[k%2], k)}
	}
	start(0)
	for k := range g.side {
		if err := mpi.WaitAll(reqs[k%2]...); err != nil {
			return c, err
		}
		if k+1 < g.side {
			start(k + 1)
		}
		c.addProduct(&panelA[k%2], &panelB[k%2])
	}
	return c, nil
}

func (g *grid) trace(m *matrix) (float64, error) {
	local := 0.0
	if g.row == g.col {
		for i := range block {
			local += m[i][i]
		}
	}
	return mpi.AllreduceValue(g.all, local, mpi.Sum)
}

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	g, err := newGrid(world)
	if err != nil {
		return err
	}
	if g != nil {
		defer g.close()
		a, b := filled(1), filled(2)
		c, err := g.multiply(&a, &b)
		if err != nil {
			return err
		}
		trace, err := g.trace(&c)
		if err != nil {
			return err
		}
		if got, want := trace, float64(2*block*block*g.side*g.side); got != want {
			return fmt.Errorf("got %v, want %v", got, want)
		}
	}
	return world.Barrier()
}
