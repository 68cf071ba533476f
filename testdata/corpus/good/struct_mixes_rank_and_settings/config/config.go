// Package config holds the settings of a run.
package config

import "github.com/mpivet/mpivet/runtime/mpi"

// Output says what to print.
type Output struct {
	Verbose bool
	Every   int
}

// Config mixes settings that all ranks share with ones that they don't.
type Config struct {
	Output
	Rank, Size int
	Lo, Hi     int
	Steps      int
}

// New returns the settings for this rank.
func New(c *mpi.Comm, steps int) Config {
	cfg := Config{Rank: c.Rank(), Size: c.Size(), Steps: steps}
	cfg.Lo, cfg.Hi = 100*cfg.Rank/cfg.Size, 100*(cfg.Rank+1)/cfg.Size
	cfg.Output = Output{Verbose: cfg.Rank == 0, Every: 2}
	return cfg
}
