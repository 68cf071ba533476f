// The root encodes the settings, and every rank decodes them.
package main

import (
	"encoding/json"
	"math/rand/v2"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() {
	mpi.Main(run)
}

type config struct {
	Steps   int
	Verbose bool
}

func run(world *mpi.Comm) error {
	var data []byte
	cfg := config{Steps: 2}
	if world.Rank() == 0 {
		cfg.Steps += rand.IntN(3)
		var err error
		if data, err = json.Marshal(cfg); err != nil {
			return err
		}
	}
	if err := world.Bcast(&data, 0); err != nil {
		return err
	}
	if world.Rank() != 0 {
		if err := json.Unmarshal(data, &cfg); err != nil {
			return err
		}
	}
	for range cfg.Steps {
		if err := world.Barrier(); err != nil {
			return err
		}
	}
	return nil
}
