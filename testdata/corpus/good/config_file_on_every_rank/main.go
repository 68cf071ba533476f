// Every rank reads the same settings; a failure ends the job, and the steps come from the root.
package main

import (
	"encoding/json"
	"os"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() {
	mpi.Main(run)
}

func run(world *mpi.Comm) error {
	var cfg struct {
		Steps int
		Name  string
	}
	cfg.Steps = 3
	if world.Rank() == 0 && len(os.Args) > 1 {
		data, err := os.ReadFile(os.Args[1])
		if err != nil {
			return err
		}
		if err := json.Unmarshal(data, &cfg); err != nil {
			return err
		}
	}
	if err := world.Bcast(&cfg.Steps, 0); err != nil {
		return err
	}
	for range cfg.Steps {
		if err := world.Barrier(); err != nil {
			return err
		}
	}
	return nil
}
