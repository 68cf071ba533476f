// Package config holds the settings of a run.
package config

// Config mixes settings that all ranks share with ones that they don't.
type Config struct {
	Steps   int
	Verbose bool
}

// New returns the settings for a rank.
func New(rank, steps int) Config { return Config{Steps: steps, Verbose: rank == 0} } // BUG: collective
