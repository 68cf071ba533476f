// Command ocouple couples a fast atmosphere to a slow ocean.
package main

import (
	"errors"
	"flag"
	"fmt"

	"github.com/mpivet/mpivet/runtime/mpi"

	"ocouple/internal/models"
)

func main() {
	var clock models.Clock
	flag.IntVar(&clock.Days, "days", 3, "days to run")
	flag.IntVar(&clock.AirSteps, "air", 6, "steps of the atmosphere in a day")
	flag.Parse()
	mpi.Main(func(world *mpi.Comm) error {
		if clock.Days < 0 || clock.AirSteps < 1 {
			return errors.New("bad clock")
		}
		if world.Size() == 1 {
			fmt.Println("nothing to couple: start two ranks or more")
			return nil
		}
		wet := max(1, world.Size()/3)
		var m models.Model = &models.Air{World: world, Ocean: world.Size() - wet}
		if world.Rank() >= world.Size()-wet {
			m = &models.Sea{World: world}
		}
		team, err := world.Split(m.Color(), 0)
		if err != nil {
			return err
		}
		defer team.Free()
		return m.Run(team, clock)
	})
}
