// Package deck reads the input deck.
package deck

import (
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"

	"github.com/mpivet/mpivet/runtime/mpi"
)

// Deck is in units of the skin depth and the plasma frequency.
type Deck struct {
	NX, NY      int
	Dx, Courant float64
	Steps       int

	EnergyEvery, ProfileEvery, SnapshotEvery, CheckpointEvery int

	Species []Species
}

// Species fills the part of the box below the fractions XTo and YTo.
type Species struct {
	Name                  string
	Charge, Mass, Density float64
	PerCell               int
	Drift, Thermal        float64
	XTo, YTo              float64
	Tracked               bool
}

func (d *Deck) Dt() float64 { return d.Courant * d.Dx }

// Read is collective. Only rank 0 touches the file system.
func Read(c *mpi.Comm, path string) (*Deck, error) {
	var text []byte
	var err error
	if c.Rank() == 0 {
		text, err = os.ReadFile(path)
	}
	if err := c.Agree(err); err != nil {
		return nil, err
	}
	if err := c.Bcast(&text, 0); err != nil {
		return nil, err
	}
	return Parse(string(text))
}

func (d *Deck) keys() map[string]any {
	return map[string]any{
		"nx": &d.NX, "ny": &d.NY, "dx": &d.Dx, "courant": &d.Courant, "steps": &d.Steps,
		"energy_every": &d.EnergyEvery, "profile_every": &d.ProfileEvery,
		"snapshot_every": &d.SnapshotEvery, "checkpoint_every": &d.CheckpointEvery,
	}
}

func (s *Species) keys() map[string]any {
	return map[string]any{
		"name": &s.Name, "charge": &s.Charge, "mass": &s.Mass, "density": &s.Density,
		"per_cell": &s.PerCell, "drift": &s.Drift, "thermal": &s.Thermal,
		"x_to": &s.XTo, "y_to": &s.YTo, "tracked": &s.Tracked,
	}
}

func Parse(text string) (*Deck, error) {
	d := &Deck{Dx: 0.1, Courant: 0.5}
	var keys map[string]any
	for n, line := range strings.Split(text, "\n") {
		line, _, _ = strings.Cut(line, "#")
		switch line = strings.TrimSpace(line); line {
		case "":
		case "[control]":
			keys = d.keys()
		case "[species]":
			d.Species = append(d.Species, Species{Mass: 1, PerCell: 1, XTo: 1, YTo: 1})
			keys = d.Species[len(d.Species)-1].keys()
		default:
			key, value, _ := strings.Cut(line, "=")
			if err := assign(keys[strings.TrimSpace(key)], strings.TrimSpace(value)); err != nil {
				return nil, fmt.Errorf("deck line %d: %w", n+1, err)
			}
		}
	}
	switch {
	case d.NX < 1 || d.NY < 1:
		return nil, errors.New("deck: nx and ny are required")
	case d.Courant <= 0 || d.Courant > 0.7:
		return nil, errors.New("deck: courant must lie in (0, 0.7]")
	case len(d.Species) == 0:
		return nil, errors.New("deck: no species")
	}
	return d, nil
}

func assign(to any, value string) (err error) {
	switch p := to.(type) {
	case *int:
		*p, err = strconv.Atoi(value)
	case *float64:
		*p, err = strconv.ParseFloat(value, 64)
	case *bool:
		*p, err = strconv.ParseBool(value)
	case *string:
		*p = value
	default:
		err = errors.New("unknown key")
	}
	return err
}
