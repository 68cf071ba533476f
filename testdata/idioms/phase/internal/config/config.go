// Package config holds the settings of a run.
package config

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"

	"github.com/mpivet/mpivet/runtime/mpi"
)

// Physics are the constants of Kobayashi's model, in grid units.
type Physics struct {
	Dt           float64
	Width        float64
	Diffusivity  float64
	Latent       float64
	Undercooling float64
}

// Config is what the JSON file may set. Axes are in the order z, y, x, and
// the solid grows along z.
type Config struct {
	Cells        [3]int
	Ranks        [3]int // zeros are chosen automatically
	Steps        int
	Nuclei       int
	WindowEvery  int
	WindowAt     float64 // height of the tip, as a fraction of the box
	AnalyseEvery int
	SaveEvery    int // in analyses; 0 saves only at the end
	Analyses     []string
	Physics      Physics
}

// Load reads the file on rank 0; every rank then parses the same text.
func Load(c *mpi.Comm, path string) (*Config, error) {
	cfg := &Config{
		Cells: [3]int{26, 17, 16}, Steps: 300, Nuclei: 2,
		WindowEvery: 10, WindowAt: 0.4, AnalyseEvery: 50,
		Analyses: []string{"energy", "tip", "profile", "front", "histogram"},
		Physics:  Physics{Dt: 0.1, Width: 0.9, Diffusivity: 1, Latent: 0.6, Undercooling: 1},
	}
	if path == "" {
		path = os.Getenv("PHASE_CONFIG")
	}
	var text []byte
	var err error
	if c.Rank() == 0 && path != "" {
		text, err = os.ReadFile(path)
	}
	if err := c.Agree(err); err != nil {
		return nil, err
	}
	if err := c.Bcast(&text, 0); err != nil {
		return nil, err
	}
	if len(text) > 0 {
		dec := json.NewDecoder(bytes.NewReader(text))
		dec.DisallowUnknownFields()
		if err := dec.Decode(cfg); err != nil {
			return nil, fmt.Errorf("settings: %w", err)
		}
	}
	return cfg, cfg.check()
}

func (c *Config) check() error {
	p := c.Physics
	switch {
	case min(c.Cells[0], c.Cells[1], c.Cells[2]) < 1:
		return errors.New("Cells must be positive")
	case c.WindowEvery < 1 || c.AnalyseEvery < 1:
		return errors.New("WindowEvery and AnalyseEvery must be positive")
	case c.WindowAt <= 0 || c.WindowAt > 1:
		return errors.New("WindowAt must be above 0 and at most 1")
	case p.Dt <= 0 || 6*p.Dt*max(p.Diffusivity, p.Width*p.Width) > 0.9:
		return errors.New("Dt is outside the stable range")
	}
	return nil
}
