package startup

import (
	"math"

	"github.com/mpivet/mpivet/runtime/mpi"
)

const tagFarmReady, tagFarmTask = 7301, 7302

// farmPhase hands out tasks to whichever rank asks first.
func farmPhase(world *mpi.Comm, deck runDeck) error {
	var total float64
	if world.Rank() == 0 {
		for task, working := 0, world.Size()-1; working > 0; task++ {
			var result float64
			status, err := world.Recv(&result, mpi.AnySource, tagFarmReady)
			if err != nil {
				return err
			}
			total += result
			reply := task
			if task >= deck.Cells {
				reply = -1
				working--
			}
			if err := world.Send(reply, status.Source, tagFarmTask); err != nil {
				return err
			}
		}
	} else {
		for task := 0; task >= 0; {
			if err := world.Send(math.Sqrt(float64(task)), 0, tagFarmReady); err != nil {
				return err
			}
			if _, err := world.Recv(&task, 0, tagFarmTask); err != nil {
				return err
			}
		}
	}
	return world.Bcast(&total, 0)
}
