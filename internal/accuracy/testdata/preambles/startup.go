// The preambles are parts of a larger program that is correct on any number of ranks.
// This file goes with one deck_*.go and two phase_*.go, whose functions take the place of firstPhase and secondPhase.

package startup

import (
	"fmt"

	"github.com/mpivet/mpivet/runtime/mpi"
)

type runDeck struct {
	Cells, Steps, Every int
	Tolerance           float64
}

// Prepare reads the deck and brings the model to its initial state.
func Prepare(world *mpi.Comm) error {
	deck, err := loadDeck(world)
	if err != nil {
		return fmt.Errorf("reading the deck: %w", err)
	}
	if deck.Cells < 2 || deck.Steps < 1 || deck.Every < 1 {
		return fmt.Errorf("invalid deck %+v", deck)
	}
	if err := firstPhase(world, deck); err != nil {
		return err
	}
	return secondPhase(world, deck)
}
