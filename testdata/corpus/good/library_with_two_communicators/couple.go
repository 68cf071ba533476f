// Package couple takes communicators that its caller has split.
package couple

import "github.com/mpivet/mpivet/runtime/mpi"

// Combine sums within teams and then across them. leaders is nil except on each team's rank 0.
func Combine(team, leaders *mpi.Comm, v []float64) error {
	if err := team.Reduce(v, v, mpi.Sum, 0); err != nil {
		return err
	}
	if team.Rank() == 0 {
		if err := leaders.Allreduce(v, v, mpi.Sum); err != nil {
			return err
		}
	}
	return team.Bcast(v, 0)
}

// A Grid has a communicator for this rank's row and one for its column.
type Grid struct{ All, Row, Col *mpi.Comm }

// Spread takes v from the corner to every rank.
func (g Grid) Spread(v []float64) error {
	if g.Col.Rank() == 0 {
		if err := g.Row.Bcast(v, 0); err != nil {
			return err
		}
	}
	return g.Col.Bcast(v, 0)
}

// Panel broadcasts panel k from the grid column that owns it, after that column has found its pivot.
func (g Grid) Panel(k int, panel []float64) error {
	owner := k % g.Row.Size()
	if g.Row.Rank() == owner {
		if err := g.Col.Allreduce(panel[:1], panel[:1], mpi.Max); err != nil {
			return err
		}
	}
	return g.Row.Bcast(panel, owner)
}

// EvenOnly synchronizes the even ranks of world, whose communicator is even.
func EvenOnly(world, even *mpi.Comm) error {
	if world.Rank()%2 != 0 {
		return nil
	}
	return even.Barrier()
}
