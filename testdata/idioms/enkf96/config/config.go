// Package config reads the experiment's settings.
package config

import (
	"encoding/json"
	"errors"
	"os"

	"github.com/mpivet/mpivet/runtime/mpi"
)

// Config describes an experiment.
type Config struct {
	Dim, Members, Tasks         int
	Cycles, Interval, ObsStride int
	ObsError, Inflation, Radius float64
}

// Load reads the JSON files in order on rank 0, and broadcasts the outcome.
func Load(world *mpi.Comm, files []string) (Config, error) {
	c := Config{Dim: 40, Members: 11, Cycles: 6, Interval: 2, ObsStride: 3, ObsError: 0.5, Inflation: 1.03, Radius: 4}
	var problem string
	if world.Rank() == 0 {
		if err := c.read(files); err != nil {
			problem = err.Error()
		}
	}
	if err := world.Bcast(&problem, 0); err != nil {
		return c, err
	}
	if problem != "" {
		return c, errors.New(problem)
	}
	return mpi.BcastValue(world, c, 0)
}

func (c *Config) read(files []string) error {
	for _, name := range files {
		text, err := os.ReadFile(name)
		if err != nil {
			return err
		}
		if err := json.Unmarshal(text, c); err != nil {
			return err
		}
	}
	if c.Members < 2 || c.Interval < 1 || c.ObsStride < 1 || c.Tasks < 0 || c.ObsError <= 0 || c.Radius <= 0 || c.Inflation < 1 {
		return errors.New("a setting is out of range")
	}
	return nil
}
