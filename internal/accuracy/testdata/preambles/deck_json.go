package startup

import (
	"encoding/json"
	"fmt"
	"os"

	"github.com/mpivet/mpivet/runtime/mpi"
)

// loadDeck has the root parse the deck and broadcast the result.
func loadDeck(world *mpi.Comm) (runDeck, error) {
	deck := runDeck{Cells: 16, Steps: 10, Every: 5, Tolerance: 1e-3}
	var err error
	if world.Rank() == 0 {
		err = parseDeck("deck.json", &deck)
	}
	if err := world.Agree(err); err != nil {
		return deck, err
	}
	err = world.Bcast(&deck, 0)
	return deck, err
}

func parseDeck(path string, deck *runDeck) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	decoder := json.NewDecoder(file)
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(deck); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}
