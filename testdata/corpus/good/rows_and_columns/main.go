// Conditions on the row and on a result reduced over the row guard collectives of that row.
package main

import "github.com/mpivet/mpivet/runtime/mpi"

type grid struct {
	row, col   int
	rows, cols *mpi.Comm
}

func newGrid(world *mpi.Comm) (*grid, error) {
	g := &grid{row: world.Rank() / 2, col: world.Rank() % 2}
	var err error
	if g.rows, err = world.Split(g.row, g.col); err != nil {
		return nil, err
	}
	g.cols, err = world.Split(g.col, g.row)
	return g, err
}

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	g, err := newGrid(world)
	if err != nil {
		return err
	}
	defer g.rows.Free()
	defer g.cols.Free()
	for range g.row + 1 {
		if err := g.rows.Barrier(); err != nil {
			return err
		}
	}
	sum, err := mpi.AllreduceValue(g.rows, world.Rank(), mpi.Sum)
	if err != nil {
		return err
	}
	if sum > 2 || g.rows.Size() == 1 {
		if err := g.rows.Barrier(); err != nil {
			return err
		}
	}
	if g.col == 0 {
		if err := g.cols.Barrier(); err != nil {
			return err
		}
	}
	return world.Barrier()
}
