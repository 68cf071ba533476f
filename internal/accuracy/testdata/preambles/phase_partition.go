package startup

import (
	"fmt"
	"math/rand/v2"

	"github.com/mpivet/mpivet/runtime/mpi"
)

const tagGhostRows, tagGhostValues = 7101, 7102

// partitionPhase finds the ranks that own the columns of a random sparse matrix, and fetches their values.
func partitionPhase(world *mpi.Comm, deck runDeck) error {
	random := rand.New(rand.NewPCG(7, uint64(world.Rank())))
	wanted := make([][]int, world.Size())
	for range 1 + deck.Cells/16 {
		column := random.IntN(deck.Cells * world.Size())
		if owner := column / deck.Cells; owner != world.Rank() {
			wanted[owner] = append(wanted[owner], column)
		}
	}
	wants, owes := make([]int, world.Size()), make([]int, world.Size())
	for owner, columns := range wanted {
		wants[owner] = len(columns)
	}
	if err := world.Alltoall(wants, owes); err != nil {
		return err
	}

	owed := make([][]int, world.Size())
	var requests []*mpi.Request
	for peer := range world.Size() {
		if owes[peer] > 0 {
			owed[peer] = make([]int, owes[peer])
			requests = append(requests, world.Irecv(owed[peer], peer, tagGhostRows))
		}
		if wants[peer] > 0 {
			requests = append(requests, world.Isend(wanted[peer], peer, tagGhostRows))
		}
	}
	if err := mpi.WaitAll(requests...); err != nil {
		return err
	}

	ghosts := make([][]float64, world.Size())
	requests = requests[:0]
	for peer, columns := range wanted {
		if len(columns) > 0 {
			ghosts[peer] = make([]float64, len(columns))
			requests = append(requests, world.Irecv(ghosts[peer], peer, tagGhostValues))
		}
	}
	for peer, columns := range owed {
		if len(columns) == 0 {
			continue
		}
		packed := make([]float64, len(columns))
		for i, column := range columns {
			packed[i] = float64(column) / 2
		}
		requests = append(requests, world.Isend(packed, peer, tagGhostValues))
	}
	if err := mpi.WaitAll(requests...); err != nil {
		return err
	}
	var wrong error
	for peer, columns := range wanted {
		for i, column := range columns {
			if ghosts[peer][i] != float64(column)/2 {
				wrong = fmt.Errorf("column %d has the value %g", column, ghosts[peer][i])
			}
		}
	}
	return world.Agree(wrong)
}
