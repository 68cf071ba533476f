package startup

import (
	"fmt"
	"os"
	"strconv"

	"github.com/mpivet/mpivet/runtime/mpi"
)

// loadDeck reads the environment. The root's counts, since a launcher may not pass it on.
func loadDeck(world *mpi.Comm) (runDeck, error) {
	deck := runDeck{Cells: 48, Steps: 200, Every: 20, Tolerance: 1e-9}
	var failure error
	for _, v := range []struct {
		name  string
		value *int
	}{{"SIM_CELLS", &deck.Cells}, {"SIM_STEPS", &deck.Steps}, {"SIM_EVERY", &deck.Every}} {
		if text, ok := os.LookupEnv(v.name); ok {
			n, err := strconv.Atoi(text)
			if err != nil {
				failure = fmt.Errorf("%s: %w", v.name, err)
			}
			*v.value = n
		}
	}
	if err := world.Agree(failure); err != nil {
		return deck, err
	}
	return mpi.BcastValue(world, deck, 0)
}
